package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mfcheck/mfcheck/internal/text"
)

// Coverage records what a search reached. An Attempt reports its own, a Tally
// joins those of the decided cases, and the scope of a Result is written from that.
// The zero value is empty. Join is associative and commutative.
type Coverage struct {
	// Ranges has the values reached of each size or scale, such as "states" or "discount".
	Ranges map[string]Range `json:"ranges,omitempty"`
	// Features counts the cases with each feature. A name completes "12 cases with …".
	Features map[string]int `json:"features,omitempty"`
	// Growth has the sizes and scales at whose limit left/right was still increasing.
	Growth map[string]Growth `json:"growth,omitempty"`
}

// Range is the minimum and the maximum of the values reached.
type Range struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

// Growth is an estimate that left/right rose from PreviousRatio at the value
// Previous to Ratio at the value Limit, past which the search cannot go. All must be finite.
type Growth struct {
	Previous      float64 `json:"previous"`
	PreviousRatio float64 `json:"previous_ratio"`
	Limit         float64 `json:"limit"`
	Ratio         float64 `json:"ratio"`
}

// AddValue records that the named size or scale had the value, which must be finite.
func (c *Coverage) AddValue(name string, value float64) {
	joinEntry(&c.Ranges, name, Range{value, value}, joinRanges)
}

// AddFeature counts one case with the named feature.
func (c *Coverage) AddFeature(name string) { joinEntry(&c.Features, name, 1, addCounts) }

// AddGrowth records that left/right still grows at the limit of the named size
// or scale. Of several records for one name, that with the largest ratio is kept.
func (c *Coverage) AddGrowth(name string, growth Growth) {
	joinEntry(&c.Growth, name, growth, maxGrowth)
}

// Join returns the coverage of both searches. It modifies neither.
func (c Coverage) Join(other Coverage) Coverage {
	return Coverage{
		Ranges:   joinMaps(c.Ranges, other.Ranges, joinRanges),
		Features: joinMaps(c.Features, other.Features, addCounts),
		Growth:   joinMaps(c.Growth, other.Growth, maxGrowth),
	}
}

func joinMaps[V any](a, b map[string]V, join func(V, V) V) map[string]V {
	joined := maps.Clone(a)
	for name, value := range b {
		joinEntry(&joined, name, value, join)
	}
	return joined
}

func joinEntry[V any](entries *map[string]V, name string, value V, join func(V, V) V) {
	if *entries == nil {
		*entries = map[string]V{}
	}
	if previous, ok := (*entries)[name]; ok {
		value = join(previous, value)
	}
	(*entries)[name] = value
}

func joinRanges(a, b Range) Range { return Range{min(a.Min, b.Min), max(a.Max, b.Max)} }

func addCounts(a, b int) int { return a + b }

func maxGrowth(a, b Growth) Growth {
	if cmp.Or(cmp.Compare(a.Ratio, b.Ratio), cmp.Compare(a.Limit, b.Limit),
		cmp.Compare(a.PreviousRatio, b.PreviousRatio), cmp.Compare(a.Previous, b.Previous)) < 0 {
		return b
	}
	return a
}

// formatScope lists the ranges, the counts of features, and then the restrictions.
func (c Coverage) formatScope(restrictions string) string {
	var parts, counts []string
	for _, name := range slices.Sorted(maps.Keys(c.Ranges)) {
		ends := slices.Compact([]string{formatValue(c.Ranges[name].Min), formatValue(c.Ranges[name].Max)})
		parts = append(parts, name+" "+strings.Join(ends, ".."))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Features)) {
		counts = append(counts, fmt.Sprint(c.Features[name], " with ", name))
	}
	if len(counts) > 0 {
		parts = append(parts, "decided cases: "+strings.Join(counts, ", "))
	}
	return text.JoinNonEmpty("; ", append(parts, restrictions)...)
}

// formatGrowth returns a sentence on the limits at which left/right still grows, or "" if there is none.
func (c Coverage) formatGrowth() string {
	if len(c.Growth) == 0 {
		return ""
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(c.Growth)) {
		g := c.Growth[name]
		parts = append(parts, fmt.Sprintf("about %.3g at %s %s and %.3g at %s", g.PreviousRatio, name, formatValue(g.Previous), g.Ratio, formatValue(g.Limit)))
	}
	return "left/right still grows at the limit of the search, so the claim may fail beyond it: " + strings.Join(parts, "; ")
}

// formatValue keeps enough digits to tell a discount from 1.
func formatValue(value float64) string { return strconv.FormatFloat(value, 'g', 10, 64) }
