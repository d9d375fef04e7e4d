package padic

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mfcheck/mfcheck/internal/rationals"
)

// ref/linear falls back on elimination if no proposal checks, so only here does a wrong one show.
func TestTheFirstProposalSolves(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	random := func(n, bits int) (values []*big.Int) {
		for range n {
			value := big.NewInt(r.Int64() - r.Int64())
			values = append(values, value.Mul(value, value).Mul(value, big.NewInt(r.Int64()-r.Int64())).Rsh(value, uint(186-bits)))
		}
		return values
	}
	lengths := []int{6, 40, 56, 60, 63, 64, 65, 128, 186}
	for trial := range 200 {
		n := 1 + r.IntN(20)
		a, b := make([][]*big.Int, n), random(n, lengths[r.IntN(len(lengths))])
		for i := range a {
			a[i] = random(n, lengths[trial%len(lengths)])
			if trial%2 == 0 { // a triangle upside down needs pivoting, and has many denominators
				copy(a[i], slices.Repeat([]*big.Int{new(big.Int)}, n-1-i))
			}
			a[i][n-1-i].SetBit(a[i][n-1-i], 0, 1)
		}
		rows := make([]rationals.Row, n)
		for i, row := range a {
			rows[i], _ = rationals.ClearDenominators(rationals.FromCommonDenominator(row, big.NewInt(1)))
		}
		solved := false
		for x, denominator := range Proposals(rows, b) {
			solved = true
			for i, row := range a {
				rest := new(big.Int).Mul(b[i], denominator)
				for j, entry := range row {
					rest.Sub(rest, new(big.Int).Mul(entry, x[j]))
				}
				solved = solved && rest.Sign() == 0
			}
			break
		}
		if !solved {
			t.Fatalf("trial %d: %v x = %v", trial, a, b)
		}
	}
}

func TestAConstantSolutionIsProposedFirst(t *testing.T) {
	a := []rationals.Row{{Words: []int64{5, -2}}, {Words: []int64{-1, 7}}}
	for x, denominator := range Proposals(a, []*big.Int{big.NewInt(1), big.NewInt(2)}) {
		if x[0] != x[1] || x[0].Int64() != 1 || denominator.Int64() != 3 {
			t.Errorf("the first proposal is %v/%v, expected [1 1]/3", x, denominator)
		}
		return
	}
	t.Error("there is no proposal")
}

func TestLumpFindsMirrorImages(t *testing.T) {
	const n = 12
	residues, b := slices.Collect(slices.Chunk(make([]uint64, n*n), n)), make([]*big.Int, n)
	for i, row := range residues {
		scale := uint64(i + 1)
		row[i], row[(i+1)%n], row[(i+n-1)%n], b[i] = 5*scale, scale, scale, big.NewInt(int64(scale)*int64(min(i%6, 1)))
	}
	if class, _ := findClasses(residues, b); !slices.Equal(class, []int{0, 1, 2, 3, 2, 1, 0, 1, 2, 3, 2, 1}) {
		t.Errorf("got the classes %v", class)
	}
}
