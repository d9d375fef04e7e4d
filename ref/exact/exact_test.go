package exact_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// awkward returns a rational whose terms are tiny, long, or at the edge of a machine word.
func awkward(r *rand.Rand) *big.Rat {
	term := func() *big.Int {
		n := new(big.Int).Lsh(big.NewInt(1), []uint{0, 1, 30, 31, 32, 61, 62, 63, 64, 130}[r.IntN(10)])
		if r.IntN(3) == 0 {
			n.Mul(n, big.NewInt(r.Int64N(1000)))
		}
		return n.Add(n, big.NewInt(r.Int64N(5)-2))
	}
	den := term()
	if den.Sign() == 0 {
		den.SetInt64(-1)
	}
	q := new(big.Rat).SetFrac(term(), den)
	if r.IntN(2) == 0 {
		q.Neg(q)
	}
	return q
}

func TestArithmeticAgreesWithBigRat(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 8000 {
		x, y := awkward(r), awkward(r)
		a, b := exact.FromRat(x), exact.FromRat(y)
		same := func(op string, got exact.Q, want *big.Rat) {
			if got.String() != want.RatString() || !got.Equal(exact.FromRat(want)) {
				t.Fatalf("%v %s %v = %v, want %v", x, op, y, got, want)
			}
		}
		same("+", a.Add(b), new(big.Rat).Add(x, y))
		same("-", a.Sub(b), new(big.Rat).Sub(x, y))
		same("*", a.Mul(b), new(big.Rat).Mul(x, y))
		if y.Sign() != 0 {
			same("/", a.Div(b), new(big.Rat).Quo(x, y))
		}
		nearest, _ := x.Float64()
		same("from its float, with", exact.FromFloat(nearest), new(big.Rat).SetFloat64(nearest))
		if a.Cmp(b) != x.Cmp(y) || a.Float() != nearest {
			t.Fatalf("%v against %v: Cmp %d, Float %v", x, y, a.Cmp(b), a.Float())
		}
		same("unchanged by", a, x)
	}
	if got := exact.Int(int64(math.MinInt64)).Neg().String(); got != "9223372036854775808" {
		t.Errorf("-MinInt64 = %s", got)
	}
}

func TestIntervalsEnclose(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	draw := func() (exact.Interval, exact.Q) {
		ends := exact.Point(exact.FromRat(awkward(r))).Hull(exact.Point(exact.FromRat(awkward(r))))
		return ends, ends.Lo.Add(ends.Width().Mul(exact.Frac(r.IntN(4), 3)))
	}
	for range 1000 {
		a, x := draw()
		b, y := draw()
		inside := func(op string, enclosure exact.Interval, value exact.Q) {
			if !enclosure.Contains(value) {
				t.Fatalf("%s of %v in %v and %v in %v: %v is not in %v", op, x, a, y, b, value, enclosure)
			}
		}
		inside("Add", a.Add(b), x.Add(y))
		inside("Sub", a.Sub(b), x.Sub(y))
		inside("Mul", a.Mul(b), x.Mul(y))
		inside("Abs", a.Abs(), x.Abs())
		inside("Min", a.Min(b), x.Min(y))
		inside("Max", a.Max(b), x.Max(y))
		inside("square", a.Pow(2), x.Mul(x))
		inside("cube", a.Pow(3), x.Mul(x).Mul(x))
		inside("Round", a.Round(10), x)
		inside("Sqrt", exact.Point(x.Abs()).Sqrt().Pow(2), x.Abs())
		if !b.Contains(exact.Zero) {
			inside("Div", a.Div(b), x.Div(y))
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{"0.1": "1/10", "010/3": "10/3", "-1e-3": "-1/1000", ".5": "1/2", "2.": "2", "1.5/0.5": "3", " +7 ": "7"} {
		if got, err := exact.Parse(text); err != nil || got.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", "1/0", "0x10", "1_000", "1e1000000000", "1e99999999999999999999", "1/2/3", "NaN", "1,5"} {
		if got, err := exact.Parse(text); err == nil {
			t.Errorf("Parse(%q) = %v, want an error", text, got)
		}
	}
}

func ExampleInterval() {
	root := exact.Point(exact.Int(2)).Sqrt()
	text, _ := json.Marshal(exact.Point(exact.Frac(9, 4)).Sqrt())
	fmt.Println(root, string(text))
	// Output: [1.41421356237, 1.41421356238] {"lo":"3/2","hi":"3/2"}
}

func TestFromFloatIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		f := math.Ldexp(float64(random.Int64()>>random.IntN(64))*float64(2*random.IntN(2)-1), random.IntN(200)-150)
		if actual, expected := exact.FromFloat(f), exact.FromRat(new(big.Rat).SetFloat64(f)); !actual.Equal(expected) {
			t.Fatalf("FromFloat(%x) is %v, expected %v", f, actual, expected)
		}
	}
}
