package chart_test

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mfcheck/mfcheck/internal/chart"
)

func TestAwkwardSeriesAreDrawnAndNamesStayText(t *testing.T) {
	const name = `<b>"μ" & $x$`
	for _, values := range [][]float64{{1}, {2, 2}, {0, -1, 1e-9, 5}, {math.NaN(), math.Inf(1), 3}, {1e-200, 1e200}} {
		for _, log := range []bool{false, true} {
			c := chart.Chart{LogX: log, LogY: log, Series: []chart.Series{{Name: name, X: values, Y: values, Style: chart.LineAndPoints}, {Name: "empty"}}}
			data, err := c.Inline()
			var svg struct {
				Texts []string `xml:"g>text"`
			}
			if err != nil || xml.Unmarshal(data, &svg) != nil || !slices.Contains(svg.Texts, name) {
				t.Errorf("%v, log %v: error %v, texts %q", values, log, err, svg.Texts)
			}
		}
	}
}

func TestFormats(t *testing.T) {
	path := filepath.Join(t.TempDir(), "plot.PNG")
	err := chart.Chart{LogY: true}.Save(path)
	data, _ := os.ReadFile(path)
	if _, undecoded := png.Decode(bytes.NewReader(data)); err != nil || undecoded != nil {
		t.Error(err, undecoded)
	}
	if (chart.Chart{}).Save(filepath.Join(t.TempDir(), "plot.gif")) == nil {
		t.Error("a .gif was accepted")
	}
}
