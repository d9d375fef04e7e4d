package theorems

import (
	"encoding/json/jsontext"
	"errors"
	"slices"

	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/learn"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/linear"
	"github.com/mfcheck/mfcheck/ref/neural"
)

// The first release stored a case of its own type for each claim file below.
// A migration restates it in today's variables, and the claim validates the result.
var migrations = map[string]migration{
	"errata/coordination-sum":    newMigration(migrateDiscount),
	"errata/dobrushin-condition": newMigration(migrateCondition),
	"errata/reachable-law":       newMigration(migrateReachability),
	"errata/adaptive-steps":      newMigration(migrateExploration),
	"errata/normal-equations":    newFitMigration(migrateNormalEquations),
	"errata/tv-objective":        newFitMigration(migrateObjective),
	"errata/singular-online":     newFitMigration(migrateSingularFit),
	"errata/orthonormal-bins":    newFitMigration(migrateBins),
	"errata/gradient-step":       newNetworkMigration(false),
	"errata/backward-sign":       newNetworkMigration(true),
	"neural/unbiased-early":      newNetworkMigration(true),
	"neural/gradient-step":       newNetworkMigration(false),
	"neural/unbiased":            newNetworkMigration(true),
}

type (
	sets      map[string]int
	variables map[string]any
	migration func(old jsontext.Value) (sets, variables, error)
)

func newMigration[Old any](convert func(Old) (sets, variables, error)) migration {
	return func(data jsontext.Value) (sets, variables, error) {
		var old Old
		if err := jsonfile.Unmarshal(data, &old); err != nil {
			return nil, nil, err
		}
		return convert(old)
	}
}

// apply returns a stored case in today's form. A nil migration changes nothing.
func (migrate migration) apply(stored jsontext.Value) (jsontext.Value, error) {
	var keys map[string]jsontext.Value
	if migrate == nil || jsonfile.Unmarshal(stored, &keys) != nil || keys["given"] != nil {
		return stored, nil
	}
	sizes, given, err := migrate(stored)
	if err != nil {
		return nil, err
	}
	return jsonfile.Marshal(map[string]any{"sets": sizes, "given": given})
}

func migrateDiscount(old struct {
	Discount exact.Q `json:"discount"`
}) (sets, variables, error) {
	return sets{}, variables{"beta": old.Discount}, nil
}

const (
	maxOldStates       = 4 // the most that a case of the first release had
	probeLattice       = 4 // the denominator of the μ at which a formula is evaluated
	minDirectionLength = 7 // the least size of the set P
)

// migrateCondition evaluates the kernel at the start and at the probes.
func migrateCondition(old struct {
	Model modelfile.JSON `json:"true"`
	Alpha exact.Q        `json:"alpha"`
}) (sets, variables, error) {
	m := old.Model.Model
	if m == nil || len(m.States) > maxOldStates {
		return nil, nil, errors.New("the case needs a model with at most 4 states")
	}
	kernels := [][][]ref.Law{m.At(m.Start).Kernel}
	if !ignoresMu(m) {
		for _, mu := range learn.LatticeLaw(len(m.States), probeLattice).Points {
			kernels = append(kernels, m.At(mu).Kernel)
		}
	}
	return sets{"M": len(kernels), "X": len(m.States), "U": len(m.Actions)}, variables{"P": kernels, "alpha": old.Alpha}, nil
}

// migrateReachability takes g from the proof that no rule gives every state the row of state 0.
func migrateReachability(old struct {
	Kernel [3][2][3]exact.Q `json:"kernel"`
}) (sets, variables, error) {
	const states, actions = 3, 2
	// Equation x makes the rule of x sum to 1, and equation states·x + y equates entry y of the rows of x and 0.
	program := linear.Program{Cost: make([]exact.Q, states*actions), A: linear.Zeros(states*states, states*actions), B: make([]exact.Q, states*states)}
	for x, rows := range old.Kernel {
		for u, row := range rows {
			program.A[x][actions*x+u], program.B[x] = exact.One, exact.One
			for y := 0; y < states && x > 0; y++ {
				program.A[states*x+y][actions*x+u], program.A[states*x+y][u] = row[y], old.Kernel[0][u][y].Neg()
			}
		}
	}
	g := slices.Collect(slices.Chunk(linear.Minimise(program).Y, states))
	for y := range states {
		g[0][y] = g[1][y].Add(g[2][y]).Neg()
	}
	return sets{"X": states, "U": actions}, variables{"P": old.Kernel, "g": g}, nil
}

func migrateExploration(old explorationCase) (sets, variables, error) {
	if err := old.validate(); err != nil {
		return nil, nil, err
	}
	seen := old.buildChain().conditionOn(old.State)
	return sets{"M": len(seen.Points)},
		variables{"w": seen.Weights, "fraction": seen.Values(ref.Fraction(0)), "cost": seen.Values(old.Model.Cost[old.State][old.Action])}, nil
}

// oldFit is a fit of formulas in the states x0, x1, …, under the training law given that State is occupied.
type oldFit struct {
	States   int           `json:"states"`
	State    int           `json:"state"`
	Features []string      `json:"features"`
	Targets  []string      `json:"targets"`
	Training fit.Training  `json:"training"`
	Linear   linear.Matrix `json:"linear"`
	Other    linear.Matrix `json:"rival"`

	features, targets fit.Features
}

func newFitMigration(convert func(oldFit) (sets, variables)) migration {
	return newMigration(func(old oldFit) (sets, variables, error) {
		if old.State < 0 || old.State >= old.States || old.States > maxOldStates || len(old.Targets) == 0 {
			return nil, nil, errors.New("the case needs a target, and a state among at most 4")
		}
		var functions fit.Features
		for _, text := range slices.Concat(old.Features, old.Targets) {
			f, err := modelfile.ParseFunc(text, generators.Names("x", old.States))
			if err != nil {
				return nil, nil, err
			}
			functions = append(functions, f)
		}
		if err := old.Training.Validate(old.States); err != nil {
			return nil, nil, err
		}
		old.features, old.targets, old.Training = functions[:len(old.Features)], functions[len(old.Features):], old.Training.Support(old.State)
		sizes, given := convert(old)
		return sizes, given, nil
	})
}

func migrateNormalEquations(old oldFit) (sets, variables) {
	return sets{"M": len(old.features)},
		variables{"Phi": old.features.Rows(old.Training), "w": old.Training.Weights, "b": old.Training.Values(old.targets[0])}
}

func migrateObjective(old oldFit) (sets, variables) {
	given := variables{"Phi": old.features.Rows(old.Training), "w": old.Training.Weights, "T": old.targets.Rows(old.Training)}
	if len(old.Other) > 0 && !slices.ContainsFunc(old.Other, func(theta []exact.Q) bool { return len(theta) != len(old.features) }) {
		given["other"] = linear.Transpose(old.Other)
	}
	return sets{"M": len(old.Training.Points), "F": len(old.features), "Y": len(old.targets)}, given
}

// migrateSingularFit adds the probes with no weight, since the fit is wrong only away from the training points.
func migrateSingularFit(old oldFit) (sets, variables) {
	probes := learn.LatticeLaw(old.States, probeLattice).Points
	points := fit.Training{Points: slices.Concat(old.Training.Points, probes), Weights: slices.Concat(old.Training.Weights, make(ref.Law, len(probes)))}
	return sets{"M": len(points.Points), "F": len(old.features)},
		variables{"Phi": old.features.Rows(points), "w": points.Weights, "theta": slices.Concat(old.Linear...)}
}

func migrateBins(old oldFit) (sets, variables) {
	return sets{"M": len(old.Training.Points), "B": len(old.features)}, variables{"Phi": old.features.Rows(old.Training), "w": old.Training.Weights}
}

func newNetworkMigration(isNoisy bool) migration {
	return newMigration(func(old networkCase) (sets, variables, error) { return convertNetwork(old, isNoisy) })
}

// convertNetwork pads the layers and the direction with zeros, so that every layer has the same shape.
func convertNetwork(old networkCase, isNoisy bool) (sets, variables, error) {
	p := old.Batch
	if err := p.Validate(); err != nil {
		return nil, nil, err
	}
	if len(old.Direction) == 0 || slices.ContainsFunc(p.Layers, func(l layer) bool { return l.Coupling != nil || l.Sigma != nil && !isNoisy }) {
		return nil, nil, errors.New("the case needs a direction, and a network of the claim's kind")
	}
	direction, dimension, units := old.buildDirection(false), len(p.Inputs[0]), 1
	for _, l := range p.Layers {
		units = max(units, len(l.Bias))
	}
	pad := func(l layer) layer {
		zeros := neural.Zeros[exact.Q](units-len(l.Bias), dimension)
		l.Inner, l.Outer, l.Bias = slices.Concat(l.Inner, zeros), slices.Concat(l.Outer, zeros), slices.Concat(l.Bias, make([]exact.Q, len(zeros)))
		if isNoisy && l.Sigma == nil {
			l.Sigma = make([]exact.Q, dimension)
		}
		return l
	}
	var inner, outer []cloud
	var bias, sigma cloud
	for n, l := range p.Layers {
		l, direction.Layers[n] = pad(l), pad(direction.Layers[n])
		inner, outer, bias, sigma = append(inner, l.Inner), append(outer, l.Outer), append(bias, l.Bias), append(sigma, l.Sigma)
	}
	entries := make([]exact.Q, max(len(direction.Entries()), minDirectionLength))
	for i, entry := range direction.Entries() {
		entries[i] = *entry
	}
	given := variables{"root_step": p.RootStep, "activation": exact.Int(slices.Index(activations, p.Activation)),
		"inner": inner, "bias": bias, "outer": outer, "inputs": p.Inputs, "targets": p.Targets, "direction": entries}
	if isNoisy {
		given["sigma"] = sigma
	}
	return sets{"L": len(p.Layers), "K": units, "D": dimension, "N": len(p.Inputs), "P": len(entries)}, given, nil
}
