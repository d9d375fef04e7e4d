package study

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/internal/chart"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Table is a result in rows, to be saved as data or as a plot.
type Table struct {
	ExactColumns, EnclosedColumns []string
	// Rows has a point for each exact column, and then an enclosure or nil for each of the others.
	Rows   [][]*exact.Interval
	panels []panel
}

func (t *Table) add(numbers []exact.Q, enclosures ...*exact.Interval) {
	var row []*exact.Interval
	for _, number := range numbers {
		row = append(row, new(exact.Point(number)))
	}
	t.Rows = append(t.Rows, append(row, enclosures...))
}

// Index returns the position in a row of the named column, or −1.
func (t *Table) Index(name string) int {
	return slices.Index(slices.Concat(t.ExactColumns, t.EnclosedColumns), name)
}

// CheckName refuses a path whose extension Save does not know.
func CheckName(path string) error {
	if !slices.Contains([]string{".csv", ".json", ".svg", ".png"}, strings.ToLower(filepath.Ext(path))) {
		return fmt.Errorf("%q must end in .csv, .json, .svg or .png", path)
	}
	return nil
}

// Save writes the table as .csv or .json, or plots it as .svg or .png.
func (t *Table) Save(path string) error {
	if err := CheckName(path); err != nil {
		return err
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		return files.Write(path, t.CSV())
	case ".json":
		data, _ := t.MarshalJSON() // numbers and names always marshal
		return files.Write(path, append(data, '\n'))
	}
	var charts []chart.Chart
	for _, p := range t.panels {
		charts = append(charts, t.drawPanel(p))
	}
	return chart.Save(path, charts...)
}

// CSV gives an exact number as its nearest float, and an enclosure as two
// columns, NAME_lo and NAME_hi, rounded outward.
func (t *Table) CSV() []byte {
	const digits = 15
	records := [][]string{slices.Clone(t.ExactColumns)}
	for _, name := range t.EnclosedColumns {
		records[0] = append(records[0], name+"_lo", name+"_hi")
	}
	for _, row := range t.Rows {
		var record []string
		for i, value := range row {
			if i < len(t.ExactColumns) {
				record = append(record, strconv.FormatFloat(value.Lo.Float(), 'g', -1, 64))
			} else if value == nil {
				record = append(record, "", "")
			} else {
				lo, hi := value.Decimals(digits)
				record = append(record, lo, hi)
			}
		}
		records = append(records, record)
	}
	var data bytes.Buffer
	_ = csv.NewWriter(&data).WriteAll(records) // a buffer does not fail
	return data.Bytes()
}

// MarshalJSON loses nothing: a cell is "p/q", an enclosure or null.
func (t *Table) MarshalJSON() ([]byte, error) {
	rows := make([][]any, len(t.Rows))
	for r, row := range t.Rows {
		for i, value := range row {
			if i < len(t.ExactColumns) {
				rows[r] = append(rows[r], value.Lo)
			} else {
				rows[r] = append(rows[r], value)
			}
		}
	}
	return jsonfile.Marshal(struct {
		Version int      `json:"version"`
		Columns []string `json:"columns"`
		Rows    [][]any  `json:"rows"`
	}{1, slices.Concat(t.ExactColumns, t.EnclosedColumns), rows})
}

// panel is one chart of a table: the midpoints of some columns against another.
type panel struct {
	x, label string
	ys       []string
	logY     bool // if the numbers suit a logarithmic axis
	scatter  bool
	rowCount int // how many of the first rows to show; 0 is all
}

func (t *Table) drawPanel(p panel) chart.Chart {
	const maxMarkedPoints, minLogRatio = 60, 10
	rows := t.Rows[:cmp.Or(p.rowCount, len(t.Rows))]
	readColumn := func(name string) (midpoints []float64, isPositive bool) {
		midpoints, isPositive = slices.Repeat([]float64{math.NaN()}, len(rows)), true
		column := t.Index(name)
		for r, row := range rows {
			if value := row[column]; value != nil {
				midpoints[r], isPositive = value.Mid().Float(), isPositive && value.Lo.Sign() > 0
			}
		}
		return midpoints, isPositive
	}
	xs, _ := readColumn(p.x)
	c := chart.Chart{XLabel: p.x, YLabel: p.label, LogX: p.x == "N" && slices.Max(xs) >= minLogRatio*slices.Min(xs), LogY: p.logY}
	for _, name := range p.ys {
		ys, isPositive := readColumn(name)
		series := chart.Series{Name: name, X: xs, Y: ys, Style: chart.LineAndPoints}
		switch {
		case p.scatter:
			series.Style = chart.Points
		case strings.HasSuffix(name, "_bound"):
			series.Style = chart.Dashed
		case len(rows) > maxMarkedPoints:
			series.Style = chart.Line
		}
		// A logarithmic axis would hide a number that may be 0 or negative.
		c.Series, c.LogY = append(c.Series, series), c.LogY && isPositive
	}
	return c
}
