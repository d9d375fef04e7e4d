package study

import (
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// DefaultWidth is the width that the zero Options ask for.
func DefaultWidth(m *ref.Model, agents int) exact.Q { return Options{}.widthFor(formsOf(m), agents) }
