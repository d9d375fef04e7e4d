package transportfile

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/internal/rationals"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// scanner reads JSON straight into exact numbers, since a general decoder takes
// ten times as long on millions of them. It also takes what people type or print:
// single quotes or none, a comma at the end of a list, and comments.
// After the first error it finds only the end of the file.
type scanner struct {
	file string
	data []byte
	at   int
	err  error

	denominators map[string]bool // those of the ratios read so far, up to the limit
	// Their digits: all together, and the most in one.
	denominatorDigits, longestDenominator int
}

func (s *scanner) failAt(at int, format string, args ...any) {
	if s.err == nil {
		before := s.data[:at]
		s.err = &files.Error{File: s.file, Line: 1 + bytes.Count(before, []byte("\n")),
			Column: 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]), Cause: fmt.Sprintf(format, args...)}
	}
	s.at = len(s.data)
}

// peek skips spaces and comments, and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for s.at < len(s.data) {
		switch rest := s.data[s.at:]; {
		case rest[0] <= ' ':
			s.at++
		case rest[0] == '#' || rest[0] == '/' && bytes.HasPrefix(rest, []byte("//")):
			if length := bytes.IndexAny(rest, "\r\n"); length >= 0 {
				s.at += length
			} else {
				s.at = len(s.data)
			}
		case rest[0] == 0xc2 && bytes.HasPrefix(rest, []byte("\u00a0")):
			s.at += 2
		default:
			return rest[0]
		}
	}
	return 0
}

func (s *scanner) failUnexpected(expected string) {
	if s.peek() == 0 {
		s.failAt(s.at, "the file ends where %s should be", expected)
		return
	}
	found, _, _ := bytes.Cut(s.data[s.at:min(s.at+20, len(s.data))], []byte("\n"))
	s.failAt(s.at, "expected %s, not %q", expected, bytes.TrimSpace(found))
}

func (s *scanner) expect(delimiter byte, expected string) {
	if s.peek() == delimiter {
		s.at++
	} else {
		s.failUnexpected(expected)
	}
}

// readItems calls read for each item up to the closing bracket.
func (s *scanner) readItems(closing byte, read func()) {
	for s.err == nil && s.peek() != closing {
		read()
		if s.peek() != ',' {
			break
		}
		s.at++
	}
	s.expect(closing, "a comma or "+string(closing))
}

var endsWord = func() (ends [256]bool) {
	for b := range ends {
		ends[b] = b <= ' ' || strings.IndexByte(",:[]{}#", byte(b)) >= 0
	}
	return ends
}()

// readWord returns a key or a single value, without its quotes, and where it starts.
func (s *scanner) readWord(expected string) (word []byte, start int) {
	first := s.peek()
	start, end := s.at, s.at
	if first == '"' || first == '\'' {
		for end++; end < len(s.data) && s.data[end] != first; end++ {
			if s.data[end] == '\\' {
				end++
			}
		}
		if end >= len(s.data) {
			s.failAt(start, "this quote is never closed")
			return nil, start
		}
		s.at = end + 1
		return s.data[start+1 : end], start
	}
	for end < len(s.data) && !endsWord[s.data[end]] {
		end++
	}
	s.at = end
	if end == start {
		s.failUnexpected(expected)
	}
	return s.data[start:end], start
}

func (s *scanner) readNumber() exact.Q {
	word, start := s.readWord("a number")
	if q, ok := parseShortDecimal(word); ok || s.err != nil {
		return q
	}
	if len(word) > MaxNumberLength {
		s.failAt(start, "a number has more than the limit of %d characters", MaxNumberLength)
		return exact.Zero
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(word), `\/`, "/"), "−", "-")
	q, err := exact.Parse(text)
	if err != nil {
		if _, notFloat := strconv.ParseFloat(text, 64); text == "null" || notFloat == nil && strings.ContainsAny(text, "nN") {
			err = fmt.Errorf("%s is not a finite number; if it is a cost that forbids a move, write a large one", text)
		} else if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) && r != 'e' && r != 'E' }) {
			err = fmt.Errorf("%.40q is not a number", text)
		}
		s.failAt(start, "%v", err)
	}
	if _, den, isRatio := strings.Cut(text, "/"); isRatio {
		s.longestDenominator = max(s.longestDenominator, len(den))
		if s.denominatorDigits <= MaxDenominatorDigits && !s.denominators[den] {
			s.denominators[den] = true
			s.denominatorDigits += len(den)
		}
	}
	return q
}

// maxShortDecimals is the largest k for which 10ᵏ fits an int64.
const maxShortDecimals = 18

// parseShortDecimal reads nearly every number of a large file: a decimal whose terms fit an int64.
func parseShortDecimal(word []byte) (exact.Q, bool) {
	d, ok := rationals.ScanDecimal(word)
	if !ok || len(word) > MaxNumberLength || d.Mantissa > math.MaxInt64 || d.Exponent > 0 || -d.Exponent > maxShortDecimals {
		return exact.Zero, false
	}
	q := exact.Frac(int64(d.Mantissa), int64(math.Pow10(-d.Exponent)))
	if d.Negative {
		return q.Neg(), true
	}
	return q, true
}

// readNumbers reads a list, which is likely to have the given length.
func (s *scanner) readNumbers(capacity int) []exact.Q {
	list := make([]exact.Q, 0, capacity)
	s.expect('[', "a list, such as [1, 2]")
	s.readItems(']', func() {
		list = append(list, s.readNumber())
		if len(list) > MaxPoints {
			s.failAt(s.at, "a list has more than the limit of %d entries", MaxPoints)
		}
	})
	return list
}

// readRows reads a list of lists of one length. If flat, a number may stand for a list of one.
func (s *scanner) readRows(flat bool) (rows [][]exact.Q) {
	s.expect('[', "a list of rows, such as [[0, 1], [1, 0]]")
	width := 0
	s.readItems(']', func() {
		isList, start := s.peek() == '[', s.at
		var row []exact.Q
		if isList || !flat {
			row = s.readNumbers(width)
		} else {
			row = []exact.Q{s.readNumber()}
		}
		if rows == nil {
			width = len(row)
		}
		rows = append(rows, row)
		switch {
		case len(row) == 0:
			s.failAt(start, "this row is empty")
		case len(row) != width:
			s.failAt(start, "this row has %d entries, and the first has %d", len(row), width)
		case len(rows) > MaxPoints:
			s.failAt(start, "there are more than the limit of %d points on a side", MaxPoints)
		}
	})
	return rows
}
