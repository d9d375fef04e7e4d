package exact

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// Limits on a written number. The digits allow the exact values that mfcheck
// itself writes; the exponent covers every float64.
const (
	MaxDigits   = 100_000
	MaxExponent = 400
)

var decimal = regexp.MustCompile(`^[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE]([+-]?\d+))?$`)

// Parse reads a decimal such as 0.1, 1e-3 or 25%, or a ratio of two such as 1/3, exactly.
func Parse(text string) (Q, error) {
	if len(text) > MaxDigits {
		return Zero, fmt.Errorf("a number has more than %d digits", MaxDigits)
	}
	above, below, isRatio := strings.Cut(text, "/")
	num, err := parseDecimal(above)
	if err != nil || !isRatio {
		return num, err
	}
	den, err := parseDecimal(below)
	if err != nil {
		return Zero, err
	}
	if den.IsZero() {
		return Zero, errors.New("division by zero")
	}
	return num.Div(den), nil
}

func parseDecimal(text string) (Q, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Int(n), nil
	}
	text, isPercentage := strings.CutSuffix(strings.TrimSpace(text), "%")
	text = strings.TrimSpace(text)
	match := decimal.FindStringSubmatch(text)
	if match == nil {
		return Zero, fmt.Errorf("%.40q is not a number", text)
	}
	if exponent, _ := strconv.Atoi(match[1]); exponent > MaxExponent || exponent < -MaxExponent {
		return Zero, fmt.Errorf("the exponent of %.40s is beyond ±%d", text, MaxExponent)
	}
	// Without a slash, SetString reads a leading 0 as decimal, not octal.
	r, _ := new(big.Rat).SetString(text)
	if isPercentage {
		r.Quo(r, big.NewRat(100, 1))
	}
	return own(r), nil
}

// MustParse is Parse for constants in programs. It panics on an error.
func MustParse(text string) Q {
	q, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return q
}

// String returns "p/q", or "p" for an integer.
func (a Q) String() string { return a.view().RatString() }

// MarshalText writes "p/q".
func (a Q) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalJSON reads a JSON number or a string "p/q", both exactly.
func (a *Q) UnmarshalJSON(data []byte) (err error) {
	*a, err = Parse(strings.Trim(string(data), `"`))
	return err
}

// String returns a short exact value as a fraction, and otherwise decimal ends
// that are rounded outward, so the text is an enclosure too.
func (a Interval) String() string {
	if a.IsPoint() && a.Lo.Bits() <= 40 {
		return a.Lo.String()
	}
	lo, hi := a.Decimals(12)
	return "[" + lo + ", " + hi + "]"
}

// Decimals returns the ends, rounded outward to the given number of significant digits.
func (a Interval) Decimals(digits int) (lo, hi string) {
	return decimalBelow(a.Lo, digits, false), decimalBelow(a.Hi.Neg(), digits, true)
}

// decimalBelow rounds a down to some significant digits and prints it, or its negative.
func decimalBelow(a Q, digits int, negate bool) string {
	_, exponentText, _ := strings.Cut(new(big.Float).SetRat(a.view()).Text('e', 0), "e")
	exponent, _ := strconv.Atoi(exponentText)
	unit := Int(10).Pow(exponent - digits + 1)
	rounded := a.Div(unit).Floor().Mul(unit)
	if negate {
		rounded = rounded.Neg()
	}
	return new(big.Float).SetPrec(uint(4*digits+80)).SetRat(rounded.view()).Text('g', digits+1)
}
