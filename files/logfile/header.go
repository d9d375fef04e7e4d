package logfile

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/modelfile"
)

// maxTitleLines is the maximum number of lines that may stand above the header.
const maxTitleLines = 100

// The columns other than the fractions. All before weight are required.
const (
	stateColumn = iota
	actionColumn
	costColumn
	nextColumn
	weightColumn
)

var (
	columnNames    = []string{"state", "action", "cost", "next", "weight"}
	fractionColumn = regexp.MustCompile(`^(?i:mu|μ)\s*\((.*)\)$`)
)

// findHeader reads up to the first line that names a fraction and three other columns, and sets
// headerLine. If no line does, it takes the one that names most, so that its missing column is reported.
func (r *Reader) findHeader(in *bufio.Reader) (header []string, separator rune, err error) {
	maxKnownCount := 1
	for line := 1; line <= maxTitleLines+1 && err == nil; line++ {
		var text string
		text, err = in.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, 0, r.errorAt(line, "%v", err)
		}
		for _, candidate := range ",;\t|" {
			cells, _ := newCSV(strings.NewReader(text), candidate).Read() // a title need not be CSV
			known := slices.DeleteFunc(slices.Clone(trimCells(cells)), isUnknownColumn)
			if len(known) >= 4 && slices.ContainsFunc(known, fractionColumn.MatchString) {
				r.headerLine = line
				return cells, candidate, nil
			} else if len(known) > maxKnownCount {
				header, separator, r.headerLine, maxKnownCount = cells, candidate, line, len(known)
			}
		}
	}
	if header == nil {
		return nil, 0, r.errorAt(0, "found no header: a log is CSV text whose first row names the columns state, action, cost, next and mu(NAME) for each state")
	}
	return header, separator, nil
}

func isUnknownColumn(cell string) bool {
	return !fractionColumn.MatchString(cell) && files.Find(columnNames, cell) < 0
}

func newCSV(in io.Reader, separator rune) *csv.Reader {
	records := csv.NewReader(in)
	records.Comma, records.FieldsPerRecord, records.ReuseRecord = separator, -1, true
	records.TrimLeadingSpace = separator != '\t'
	return records
}

// locateColumns finds each column among the header's cells.
func (r *Reader) locateColumns(header []string) error {
	r.columns = slices.Repeat([]int{-1}, len(columnNames))
	for i, cell := range header {
		if match := fractionColumn.FindStringSubmatch(cell); match != nil {
			name := trimCells(match)[1]
			if err := checkName("state", name, r.States, modelfile.MaxStates); err != nil {
				return err
			}
			r.States, r.fractionColumns = append(r.States, name), append(r.fractionColumns, i)
		} else if column := files.Find(columnNames, cell); column >= 0 {
			if r.columns[column] >= 0 {
				return fmt.Errorf("the header has the column %s twice", columnNames[column])
			}
			r.columns[column] = i
		} else if cell != "" {
			r.Ignored = append(r.Ignored, cell)
		}
		if cell != "" {
			r.width = i + 1
		}
	}
	missing := "mu(NAME) for each state"
	if column := slices.Index(r.columns[:weightColumn], -1); column >= 0 {
		missing = columnNames[column]
	} else if r.States != nil {
		return nil
	}
	return fmt.Errorf("the header has no column %s; its other columns are %.200s", missing, cmp.Or(strings.Join(r.Ignored, ", "), "none"))
}

// checkName requires what a model file requires of one more state or action.
func checkName(kind, name string, others []string, limit int) error {
	switch {
	case !utf8.ValidString(name):
		return fmt.Errorf("the %s %.60q is not UTF-8 text; save the file as CSV UTF-8", kind, name)
	case name == "":
		return fmt.Errorf("the %s has no name", kind)
	case strings.ContainsAny(name, "()") || kind == "action" && name == "any":
		return fmt.Errorf("a model cannot have the %s %.60q: names have no round brackets, and any stands for every action", kind, name)
	case slices.Contains(others, name):
		return fmt.Errorf("the header has the column mu(%s) twice", name)
	case len(others) == limit:
		return fmt.Errorf("with %.60q there are more than the limit of %d %ss", name, limit, kind)
	}
	return nil
}

// Use makes the rows speak of a model's states and actions, in its order. Call it before Read.
func (r *Reader) Use(states, actions []string) error {
	columns := slices.Repeat([]int{-1}, len(states))
	for i, name := range r.States {
		x := files.Find(states, name)
		if x < 0 {
			return r.errorAt(r.headerLine, "the header does not match the model: %s", files.Unknown("state", name, states))
		} else if columns[x] >= 0 {
			return r.errorAt(r.headerLine, "the header has the column mu(%s) twice", states[x])
		}
		columns[x] = r.fractionColumns[i]
	}
	if x := slices.Index(columns, -1); x >= 0 {
		return r.errorAt(r.headerLine, "the header has no column mu(%s)", states[x])
	}
	r.States, r.Actions, r.fractionColumns, r.namesFixed = states, actions, columns, true
	return nil
}

// trimCells removes spaces in place, and the zero-width ones that come with pasted text.
func trimCells(cells []string) []string {
	for i, cell := range cells {
		if cell != "" && (!isGraphicASCII(cell[0]) || !isGraphicASCII(cell[len(cell)-1])) {
			cells[i] = strings.TrimSpace(strings.Trim(strings.TrimSpace(cell), "\u200b\ufeff"))
		}
	}
	return cells
}

func isGraphicASCII(b byte) bool { return '!' <= b && b <= '~' }
