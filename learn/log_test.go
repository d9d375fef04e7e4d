package learn_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/files/logfile"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/learn"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/linear"
)

// formatter writes a number in [0, 1] that is near f.
type formatter func(f float64, random *rand.Rand) string

func decimals(places int) formatter {
	return func(f float64, _ *rand.Rand) string { return strconv.FormatFloat(f, 'f', places, 64) }
}

func floats(f float64, _ *rand.Rand) string { return strconv.FormatFloat(f, 'g', -1, 64) }

func fractions(maxFactor int) formatter {
	return func(f float64, random *rand.Rand) string {
		den := 400 * (1 + random.IntN(maxFactor))
		return fmt.Sprintf("%d/%d", int(f*float64(den)+0.5), den)
	}
}

func header(states int) string {
	return "state,action,cost,next,weight,mu(" + strings.Join(generators.Names("x", states), "),mu(") + ")\n"
}

// randomRows has a new μ in every row.
func randomRows(states, rows int, format formatter) string {
	var text strings.Builder
	random := rand.New(rand.NewPCG(uint64(states), uint64(rows)))
	for range rows {
		fmt.Fprintf(&text, "x%d,u%d,-%s,x%d,%s", random.IntN(states), random.IntN(2), format(random.Float64(), random), random.IntN(states), format(random.Float64(), random))
		masses, total := make([]float64, states), 0.0
		for x := range masses {
			masses[x] = random.Float64()
			total += masses[x]
		}
		for _, fraction := range masses {
			text.WriteString("," + format(fraction/total, random))
		}
		text.WriteString("\n")
	}
	return text.String()
}

func fromLog(t testing.TB, in io.Reader, like *ref.Model, options learn.Options) (*learn.Result, error) {
	log, err := logfile.NewReader("log.csv", in)
	if err != nil {
		t.Fatal(err)
	}
	return learn.FromLog(t.Context(), log, like, options)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// plainFit is the twin of FromLog: it keeps every row, and solves one weighted system for each target.
func plainFit(text string, features fit.Features, like *ref.Model) (thetas [][][]exact.Q) {
	log := must(logfile.NewReader("log.csv", strings.NewReader(text)))
	must(0, log.Use(like.States, like.Actions))
	pairs := make([][]logfile.Step, len(like.States)*len(like.Actions))
	for row := new(logfile.Row); log.Read(row) == nil; {
		i := row.State*len(like.Actions) + row.Action
		pairs[i] = append(pairs[i], row.Step())
	}
	for _, steps := range pairs {
		var training fit.Training
		var observed linear.Matrix
		for _, step := range steps {
			training.Points, training.Weights = append(training.Points, step.Mu), append(training.Weights, step.Weight)
			observed = append(observed, append([]exact.Q{step.Cost}, ref.Dirac(len(step.Mu), step.Next)...))
		}
		var theta [][]exact.Q
		for _, target := range linear.Transpose(observed) {
			theta = append(theta, fit.LeastSquares(features.Rows(training), target, training.Weights))
		}
		thetas = append(thetas, theta)
	}
	return thetas
}

func namesOnly(states int) *ref.Model {
	return &ref.Model{States: generators.Names("x", states), Actions: generators.Names("u", 2), Discount: exact.Half}
}

func TestFromLogAgreesWithThePlainFit(t *testing.T) {
	long := randomRows(2, 2100, decimals(2))
	for _, c := range []struct {
		name, rows string
		states     int
		rounded    bool
	}{
		{"one state", randomRows(1, 20, decimals(3)), 1, false},
		{"rounded masses", randomRows(3, 150, decimals(2)), 3, false},
		{"fractions", randomRows(2, 60, fractions(3)), 2, false},
		{"a few floats", randomRows(2, 40, floats), 2, false},
		{"a long log", long, 2, false},
		{"many floats", randomRows(2, 130, decimals(40)), 2, true},
		{"floats late in a long log", long + randomRows(2, 30, floats), 2, true},
		{"floats early in a long log", randomRows(2, 30, floats) + long, 2, true},
	} {
		for basis, features := range map[string]fit.Features{"poly:2": fit.Polynomials(c.states, 2), "bins:2": fit.Bins(c.states, 2)} {
			t.Run(c.name+"/"+basis, func(t *testing.T) {
				if c.rounded && basis == "poly:2" {
					basis, features = "poly:1", fit.Polynomials(c.states, 1) // the twin's fractions grow long
				}
				text, like := header(c.states)+c.rows, namesOnly(c.states)
				result := must(fromLog(t, strings.NewReader(text), like, learn.Options{Basis: must(learn.ParseBasis(basis)), Exact: true}))
				var actual [][][]exact.Q
				for _, p := range result.Pairs {
					actual = append(actual, p.Theta)
				}
				rounded := slices.ContainsFunc(result.Notes, func(note string) bool { return strings.Contains(note, "18 digits") })
				if rounded != (c.rounded && basis != "bins:2") {
					t.Errorf("the notes are %q", result.Notes)
				}
				near := cmp.Comparer(func(a, b exact.Q) bool { return a.Equal(b) || rounded && a.Sub(b).Abs().Less(exact.MustParse("1e-16")) })
				if diff := cmp.Diff(plainFit(text, features, like), actual, near); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}

func TestFractionsWithNoCommonDenominatorAreRounded(t *testing.T) {
	var rows strings.Builder
	for i := range 400 {
		fmt.Fprintf(&rows, "x0,u0,-2/%d,x0,3/%[1]d,1\nx0,u1,0,x0,1,1\n", 1_000_000+i)
	}
	text := header(1) + rows.String()
	result := must(fromLog(t, strings.NewReader(text), namesOnly(1), learn.Options{}))
	expected := plainFit(text, fit.Polynomials(1, 0), namesOnly(1))[0][0][0]
	if gap := result.Pairs[0].Theta[0][0].Div(expected).Sub(exact.One).Abs(); exact.MustParse("1e-14").Less(gap) || len(result.Notes) != 2 {
		t.Errorf("the cost is off by a relative %g, with the notes %q", gap.Float(), result.Notes)
	}
}

func TestCustomFeaturesMayDifferByPair(t *testing.T) {
	features := func(x, u int) fit.Features { return []fit.Features{fit.Polynomials(2, 1+x), fit.Bins(2, 2)}[u] }
	text, like := header(2)+randomRows(2, 80, decimals(2)), namesOnly(2)
	result := must(fromLog(t, strings.NewReader(text), like, learn.Options{Basis: learn.Custom(features), Exact: true}))
	for i, p := range result.Pairs {
		if diff := cmp.Diff(plainFit(text, features(i/2, i%2), like)[i], p.Theta); diff != "" {
			t.Errorf("pair %d:\n%s", i, diff)
		}
	}
	must(result.File())
}

func TestTheOrderOfRowsDoesNotMatter(t *testing.T) {
	rows := strings.SplitAfter(randomRows(3, 300, floats), "\n")
	file := func() string {
		text := header(3) + strings.Join(rows, "")
		return string(must(must(fromLog(t, strings.NewReader(text), &ref.Model{}, learn.Options{Basis: learn.Polynomials(1)})).File()))
	}
	before := file()
	slices.Reverse(rows[1:])
	if diff := cmp.Diff(before, file()); diff != "" {
		t.Error(diff)
	}
}

func TestMissingDataAreNamedAndNeverMadeUpSilently(t *testing.T) {
	rows := header(2) + "x0,u0,1,x0,1,0.1,0.9\nx0,u0,4,x1,2,0.4,0.6\nx0,u1,1,x0,1,0.9,0.1\nx1,u0,1,x0,1,0.1,0.9\n"
	options := learn.Options{Basis: learn.Bins(3), Fill: true}
	_, err := fromLog(t, strings.NewReader(rows+"x1,u1,1,x0,0,0.1,0.9\n"), &ref.Model{}, options)
	if e, ok := errors.AsType[*learn.DataError](err); !ok || len(e.Unvisited) != 1 || !strings.Contains(e.Error(), "state x1, action u1: never visited") {
		t.Errorf("a pair of weight 0 gave %v", err)
	}
	rows += "x1,u1,1,x0,1,0.1,0.9\n"
	result := must(fromLog(t, strings.NewReader(rows), &ref.Model{}, options))
	if diff := cmp.Diff([]exact.Q{exact.One, exact.Int(4), exact.Int(3)}, result.Pairs[0].Theta[0]); diff != "" || len(result.Notes) != 4 {
		t.Errorf("with the notes %q:\n%s", result.Notes, diff)
	}
	options.Fill = false
	_, err = fromLog(t, strings.NewReader(rows), &ref.Model{}, options)
	if e, ok := errors.AsType[*learn.DataError](err); !ok || len(e.Undetermined) != 4 || !strings.Contains(e.Error(), "1 of the 3 bins are empty, the first being mu(x0) from 2/3 to 3/3") {
		t.Errorf("empty bins gave %v", err)
	}
}

// repeated is a log that has the rows over and over, without holding them more than once.
func repeated(states int, rows string, times int) io.Reader {
	parts := []io.Reader{strings.NewReader(header(states))}
	for range times {
		parts = append(parts, strings.NewReader(rows))
	}
	return io.MultiReader(parts...)
}

// heapAtEnd notes the live heap when the reader is reached.
type heapAtEnd struct{ bytes *uint64 }

func (h heapAtEnd) Read([]byte) (int, error) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	*h.bytes = stats.HeapAlloc
	return 0, io.EOF
}

func TestMemoryDoesNotGrowWithTheLog(t *testing.T) {
	rows := randomRows(2, 100_000, floats)
	var heaps [2]uint64
	for i, part := range []string{rows[:strings.LastIndexByte(rows[:len(rows)/10], '\n')+1], rows} {
		must(fromLog(t, io.MultiReader(repeated(2, part, 1), heapAtEnd{&heaps[i]}), &ref.Model{}, learn.Options{Basis: learn.Polynomials(2)}))
	}
	if runtime.KeepAlive(rows); heaps[1] > heaps[0]+200_000 {
		t.Errorf("10,000 rows hold %d bytes, and 100,000 hold %d", heaps[0], heaps[1])
	}
}

func TestAnExactLogGivesTheTrueModel(t *testing.T) {
	simulation := learn.Simulation{Restart: 2}
	var log bytes.Buffer
	must(0, logfile.Write(&log, taxi.States, taxi.Actions, simulation.Weighted(), simulation.Steps(taxi, 10)))
	requireTrue(t, must(fromLog(t, &log, taxi, learn.Options{Basis: learn.Polynomials(2)})), taxi)
}

// BenchmarkFromLog learns from a million rows. Each row of the floats has 17 digits in every number.
func BenchmarkFromLog(b *testing.B) {
	for _, states := range []int{2, 4} {
		for _, numbers := range []string{"decimals", "floats"} {
			rows := randomRows(states, 50_000, map[string]formatter{"decimals": decimals(6), "floats": floats}[numbers])
			for _, basis := range []learn.Basis{learn.Polynomials(2), learn.Bins(2)} {
				b.Run(fmt.Sprintf("states=%d/%s/%v", states, numbers, basis), func(b *testing.B) {
					for b.Loop() {
						must(fromLog(b, repeated(states, rows, 20), &ref.Model{}, learn.Options{Basis: basis}))
					}
				})
			}
		}
	}
}
