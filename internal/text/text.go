// Package text has the wording that messages of several packages share.
package text

import (
	"fmt"
	"slices"
	"strings"
)

// Plural returns the count with a regular noun, as in "1 state" and "2 states".
func Plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

// JoinNonEmpty joins the parts that are not empty.
func JoinNonEmpty(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}
