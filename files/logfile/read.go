package logfile

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// MaxRowBytes limits one row, so that a quote left open cannot fill the memory.
const MaxRowBytes = 1 << 20

// maxDenominatorBits is enough for any one number of MaxNumberLength.
const maxDenominatorBits = 8192

// Reader reads a log one row at a time. Its errors are *files.Error.
type Reader struct {
	// File is the name that errors give.
	File string
	// States are in the order of their columns, spelled as in the header
	// unless the rows all use another letter case.
	// Actions are those seen so far, in the order in which they appeared.
	States, Actions []string
	// Ignored names the columns that are no part of a log.
	Ignored []string

	source                   *source
	records                  *csv.Reader
	headerLine, width        int
	columns, fractionColumns []int
	inHeader                 []string // the states as the header spells them
	namesFixed               bool
	spelled                  uint64 // the set of states that a row has named
	decimalMarks
	fractions []Ratio
	den, a, b big.Int // scratch
}

// source is the decoded text, with a budget of bytes for each row.
type source struct {
	text   io.Reader
	budget int
}

func (s *source) Read(p []byte) (int, error) {
	if s.budget < 0 {
		return 0, fmt.Errorf("a row is longer than the limit of %d MiB; is a quote left open?", MaxRowBytes>>20)
	}
	n, err := s.text.Read(p)
	s.budget -= n
	return n, err
}

// NewReader reads up to the header. The file's name is for errors.
func NewReader(file string, in io.Reader) (*Reader, error) {
	r := &Reader{File: file, source: &source{text: transform.NewReader(in, unicode.BOMOverride(transform.Nop)), budget: MaxRowBytes}}
	buffered := bufio.NewReaderSize(r.source, 64<<10)
	if start, _ := buffered.Peek(4096); !slices.Contains(start, '\n') && slices.Contains(start[:max(len(start)-1, 0)], '\r') {
		lineFeed := runes.Map(func(c rune) rune {
			if c == '\r' { // as in Excel's Macintosh CSV
				return '\n'
			}
			return c
		})
		buffered = bufio.NewReader(transform.NewReader(buffered, lineFeed))
	}
	header, separator, err := r.findHeader(buffered)
	if err != nil {
		return nil, err
	}
	if err := r.locateColumns(header); err != nil {
		return nil, r.errorAt(r.headerLine, "%v", err)
	}
	r.records, r.inHeader, r.fractions = newCSV(buffered, separator), slices.Clone(r.States), make([]Ratio, len(r.States))
	return r, nil
}

func (r *Reader) errorAt(line int, format string, args ...any) error {
	return &files.Error{File: r.File, Line: line, Cause: fmt.Sprintf(format, args...)}
}

// Read fills in the next row, reusing its memory. It passes over empty rows
// only, and returns io.EOF after the last.
func (r *Reader) Read(row *Row) error {
	for {
		r.source.budget = MaxRowBytes
		cells, err := r.records.Read()
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			return r.errorAt(r.headerLine+syntax.StartLine, "the row is not CSV: %v", syntax.Err)
		}
		switch {
		case errors.Is(err, io.EOF) && r.ambiguous != "":
			return r.errorAt(r.commaLine, "%q is ambiguous: no number in the log shows whether its comma marks decimals or thousands; write it with a decimal point or without the comma", r.ambiguous)
		case errors.Is(err, io.EOF):
			return io.EOF
		case len(cells) == 0:
			return r.errorAt(0, "%v", err)
		case err == nil && !slices.ContainsFunc(trimCells(cells), isFilled):
			continue
		}
		line, _ := r.records.FieldPos(0)
		row.Line = r.headerLine + line
		if err == nil {
			err = r.parse(row, cells)
		}
		if err != nil {
			return r.errorAt(row.Line, "%v", err)
		}
		return nil
	}
}

func isFilled(cell string) bool { return cell != "" }

func (r *Reader) parse(row *Row, cells []string) error {
	if len(cells) < r.width {
		return fmt.Errorf("the row has %d cells, and the header has %d", len(cells), r.width)
	} else if slices.ContainsFunc(cells[r.width:], isFilled) {
		return fmt.Errorf("the row has %d cells, and the header has %d; decimal commas need semicolons between the cells, and an index column needs a cell in the header", len(cells), r.width)
	}
	var errs [3]error
	row.State, errs[0] = r.parseState(cells, stateColumn)
	row.Action, errs[1] = r.parseAction(unescape(cells[r.columns[actionColumn]]))
	row.Next, errs[2] = r.parseState(cells, nextColumn)
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	if err := r.parseNumber(&row.Cost, cells[r.columns[costColumn]], row.Line); err != nil {
		return fmt.Errorf("cost: %w", err)
	}
	weight := "1"
	if column := r.columns[weightColumn]; column >= 0 {
		weight = cells[column]
	}
	if err := r.parseMass(&row.Weight, weight, row.Line); err != nil {
		return fmt.Errorf("weight: %w", err)
	}
	for x, column := range r.fractionColumns {
		if err := r.parseMass(&r.fractions[x], cells[column], row.Line); err != nil {
			return fmt.Errorf("mu(%s): %w", r.States[x], err)
		}
	}
	return r.normaliseFractions(row)
}

func (r *Reader) parseState(cells []string, column int) (int, error) {
	name := unescape(cells[r.columns[column]])
	x := files.Find(r.States, name)
	switch {
	case x >= 0:
		if !r.namesFixed && name != r.States[x] && (r.spelled&(1<<x) == 0 || name == r.inHeader[x]) {
			r.States[x] = strings.Clone(name)
		}
		r.spelled |= 1 << x
		return x, nil
	case name == "":
		return x, fmt.Errorf("%s: the cell is empty", columnNames[column])
	case strings.EqualFold(name, columnNames[column]):
		return x, errors.New("the header is repeated; a log has one")
	}
	return x, fmt.Errorf("%s: %s; each state needs a column mu(NAME)", columnNames[column], files.Unknown("state", name, r.States))
}

func (r *Reader) parseAction(name string) (int, error) {
	u := files.Find(r.Actions, name)
	switch {
	case u >= 0 && (r.namesFixed || r.Actions[u] == name):
		return u, nil
	case r.namesFixed:
		return u, errors.New(files.Unknown("action", name, r.Actions))
	case u >= 0:
		return u, fmt.Errorf("the action %.60q differs from the earlier %.60q in letter case alone; spell one action one way", name, r.Actions[u])
	}
	if err := checkName("action", name, r.Actions, modelfile.MaxActions); err != nil {
		return u, err
	}
	r.Actions = append(r.Actions, strings.Clone(name))
	return len(r.Actions) - 1, nil
}

// normaliseFractions puts the fractions over one denominator. They must sum to within 1/100
// of 1, or as near as rounding each to the row's last decimal place explains.
func (r *Reader) normaliseFractions(row *Row) error {
	den, decimal := r.den.SetUint64(1), true
	for x := range r.fractions {
		fraction := &r.fractions[x]
		decimal = decimal && fraction.Decimal
		if !decimal && den.Cmp(&fraction.Den) != 0 {
			den.Mul(den, r.a.Quo(&fraction.Den, r.b.GCD(nil, nil, den, &fraction.Den)))
		} else if den.Cmp(&fraction.Den) < 0 {
			den.Set(&fraction.Den)
		}
		if den.BitLen() > maxDenominatorBits {
			return fmt.Errorf("the common denominator of the fractions has more than the limit of %d bits", maxDenominatorBits)
		}
	}
	row.Shares = slices.Grow(row.Shares[:0], len(r.fractions))[:len(r.fractions)]
	row.Total.SetUint64(0)
	for x := range r.fractions {
		if fraction := &r.fractions[x]; fraction.Den.Cmp(den) == 0 {
			row.Shares[x].Set(&fraction.Num)
		} else {
			r.a.QuoRem(den, &fraction.Den, &r.b)
			row.Shares[x].Mul(&fraction.Num, &r.a)
		}
		row.Total.Add(&row.Total, &row.Shares[x])
	}
	difference := r.a.Abs(r.a.Sub(&row.Total, den))
	if difference.Sign() == 0 || r.b.Mul(difference, &powersOfTen[2]).Cmp(den) <= 0 ||
		decimal && den.BitLen() > 1 && row.Total.Sign() > 0 && difference.Cmp(r.b.SetInt64(int64(len(r.fractions)-1)/2)) <= 0 {
		return nil
	}
	return fmt.Errorf("the fractions sum to %.6g, which is further from 1 than rounding explains; each state needs a column with its fraction of the population", exact.FromBig(&row.Total, den).Float())
}
