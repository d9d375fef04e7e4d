package floats

import (
	"strconv"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// RoundDigits returns the float nearest to x written with digitCount significant decimal digits.
func RoundDigits(x float64, digitCount int) float64 {
	var buffer [32]byte
	rounded, _ := strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], x, 'e', digitCount-1, 64)), 64) // a formatted float parses
	return rounded
}

// RoundLaw returns a distribution of short fractions. Each probability but the largest moves by at
// most tolerance, and the largest takes the remainder. For any input the result is a distribution.
func RoundLaw(probabilities []float64, tolerance float64) ref.Law {
	law, largest := make(ref.Law, len(probabilities)), ArgMax(probabilities)
	for i, probability := range probabilities {
		if i != largest && probability > tolerance && probability <= 1 {
			law[i] = Simplest(probability, tolerance)
		}
	}
	law[largest] = exact.One.Sub(exact.Sum(law))
	if law[largest].Sign() < 0 {
		return ref.Dirac(len(law), largest)
	}
	return law
}
