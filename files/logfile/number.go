package logfile

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/mfcheck/mfcheck/internal/rationals"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// MaxNumberLength is the maximum number of characters that a number in a log may have.
const MaxNumberLength = 1000

// Ratio is the number Num/Den, with Den > 0.
type Ratio struct {
	Num, Den big.Int
	// Decimal says that Den is a power of ten.
	Decimal bool
}

// Q returns the number in lowest terms.
func (r *Ratio) Q() exact.Q { return exact.FromBig(&r.Num, &r.Den) }

var powersOfTen = func() (powers [40]big.Int) {
	for i := range powers {
		powers[i].Exp(big.NewInt(10), big.NewInt(int64(i)), nil)
	}
	return powers
}()

// setPlain reads the numbers that nearly all cells hold, with no allocation: a
// decimal of up to 19 significant digits, or a ratio of two integers.
// It reports whether the text is such a number.
func (r *Ratio) setPlain(text string) bool {
	numerator, denominator, isRatio := strings.Cut(text, "/")
	d, ok := rationals.ScanDecimal(numerator)
	if !ok || max(d.Exponent, -d.Exponent) >= len(powersOfTen) {
		return false
	}
	r.Num.SetUint64(d.Mantissa)
	if d.Negative {
		r.Num.Neg(&r.Num)
	}
	r.Decimal = !isRatio
	if isRatio {
		den, err := strconv.ParseUint(denominator, 10, 64)
		r.Den.SetUint64(den)
		return err == nil && den > 0 && d.Exponent == 0
	}
	if d.Exponent > 0 {
		r.Num.Mul(&r.Num, &powersOfTen[d.Exponent])
	}
	r.Den.Set(&powersOfTen[max(0, -d.Exponent)])
	return true
}

// set reads any number of a model file, or a percentage.
func (r *Ratio) set(text string) error {
	if len(text) > MaxNumberLength {
		return fmt.Errorf("a number has more than the limit of %d characters", MaxNumberLength)
	}
	if r.setPlain(text) {
		return nil
	}
	text, percent := strings.CutSuffix(strings.ReplaceAll(text, "−", "-"), "%")
	q, err := exact.Parse(text)
	if percent {
		q = q.Div(exact.Int(100))
	}
	rat := q.Rat()
	r.Num.Set(rat.Num())
	r.Den.Set(rat.Denom())
	decimalCount, finite := rat.FloatPrec()
	r.Decimal = finite
	if finite {
		r.Den.Exp(&powersOfTen[1], big.NewInt(int64(decimalCount)), nil)
		r.Num.Mul(&r.Num, &r.Den).Quo(&r.Num, rat.Denom())
	}
	return err
}

// decimalMarks keeps a file to one decimal mark, since the other one would group thousands.
type decimalMarks struct {
	pointLine, commaLine int    // where each was first seen
	ambiguous            string // the first number with a comma, while all of them could be thousands
}

var thousands = regexp.MustCompile(`^[+-]?[1-9]\d{0,2},\d{3}$`)

// parseMass is parseNumber for a number that must not be negative.
func (m *decimalMarks) parseMass(r *Ratio, cell string, line int) error {
	err := m.parseNumber(r, cell, line)
	if err == nil && r.Num.Sign() < 0 {
		return fmt.Errorf("%s is negative", cell)
	}
	return err
}

// parseNumber reads a cell into r.
func (m *decimalMarks) parseNumber(r *Ratio, cell string, line int) error {
	if cell == "" {
		return errors.New("the cell is empty")
	}
	text := cell
	if strings.IndexByte(cell, ',') >= 0 {
		if m.commaLine == 0 {
			m.commaLine, m.ambiguous = line, cell
		}
		if m.ambiguous != "" && !thousands.MatchString(cell) {
			m.ambiguous = ""
		}
		text = strings.ReplaceAll(cell, ",", ".")
	} else if m.pointLine == 0 && strings.IndexByte(cell, '.') >= 0 {
		m.pointLine = line
	}
	switch err := r.set(text); {
	case err != nil && strings.Count(text, ".") > 1:
		return fmt.Errorf("%.40q is not a number; write numbers without thousands separators", cell)
	case err != nil && strings.HasSuffix(err.Error(), "is not a number"): // which may quote only a part
		return fmt.Errorf("%.40q is not a number", cell)
	case err != nil:
		return err
	case m.commaLine != 0 && m.pointLine != 0:
		return fmt.Errorf("%.40q is ambiguous: line %d has a number with a point and line %d one with a comma; use one decimal mark and no thousands separators",
			cell, m.pointLine, m.commaLine)
	}
	return nil
}
