package main

import (
	"encoding/json/v2"
	"fmt"
	"math/rand/v2"
	"strings"
)

type (
	fileTexts      = map[string]string
	inputGenerator = func(random *rand.Rand, size int) fileTexts
)

const modelFile, claimFile, problemFile, standardInput = "model.yaml", "claim.yaml", "problem.json", "stdin.txt"

func noInputs(*rand.Rand, int) fileTexts { return nil }

func fixedFile(name, text string) inputGenerator {
	return func(*rand.Rand, int) fileTexts { return fileTexts{name: text} }
}

// formatModel returns a model with two actions, quadratic costs and rows that are affine in μ.
// An agent stays or moves to one of the next two states.
func formatModel(random *rand.Rand, stateCount int, timing string) string {
	var costs, rows strings.Builder
	var names []string
	name := func(x int) string { return fmt.Sprint("s", x%stateCount) }
	fraction := func() string { return "mu(" + name(random.IntN(stateCount)) + ")" }
	for x := range stateCount {
		names = append(names, name(x))
		fmt.Fprintf(&costs, "  %s:\n", name(x))
		fmt.Fprintf(&rows, "  %s:\n", name(x))
		for _, action := range []string{"u", "v"} {
			fmt.Fprintf(&costs, "    %s: %.2f + %.2f*mu(%s) + %.2f*%s^2\n", action, random.Float64(), random.Float64(), name(x), random.Float64(), fraction())
			fmt.Fprintf(&rows, "    %s:\n      %s: rest\n", action, name(x))
			for step := 1; step < min(3, stateCount); step++ {
				fmt.Fprintf(&rows, "      %s: %.2f + %.2f*%s\n", name(x+step), 0.3*random.Float64(), 0.2*random.Float64(), fraction())
			}
		}
	}
	return fmt.Sprintf("states: [%s]\nactions: [u, v]\n%s\nstart: uniform\ncost:\n%stransition:\n%s", strings.Join(names, ", "), timing, &costs, &rows)
}

// discountedModel also gives an unrelated model of the same size as learned.yaml.
func discountedModel(stateCount int) inputGenerator {
	return func(random *rand.Rand, _ int) fileTexts {
		return fileTexts{modelFile: formatModel(random, stateCount, "discount: 0.7"), "learned.yaml": formatModel(random, stateCount, "discount: 0.7")}
	}
}

// finiteModel takes the size as the horizon.
func finiteModel(stateCount int) inputGenerator {
	return func(random *rand.Rand, horizon int) fileTexts {
		return fileTexts{modelFile: formatModel(random, stateCount, fmt.Sprint("discount: 1\nhorizon: ", horizon))}
	}
}

// ringGame is an indexed congestion game on a ring of states.
func ringGame(random *rand.Rand, stateCount int) fileTexts {
	return fileTexts{modelFile: fmt.Sprintf(`states: %[1]d
actions: 3
horizon: 20
discount: 1
start: uniform
params: {move: [-1, 0, 1]}
noise: {e: [1/5, 3/5, 1/5]}
cost[x, u]: abs(x/%[1]d - %.2[2]f) + %.2[3]f*abs(move[u])/%[1]d + log(mu[x] + 1e-6)
next[x, u]: mod(x + move[u] + move[e], %[1]d)
`, stateCount, random.Float64(), random.Float64())}
}

func drawMatrix(draw func() float64, rowCount, columnCount int) [][]float64 {
	rows := make([][]float64, rowCount)
	for i := range rows {
		for range columnCount {
			rows[i] = append(rows[i], draw())
		}
	}
	return rows
}

func formatJSON(value any) string {
	data, _ := json.Marshal(value, json.Deterministic(true)) // finite numbers always marshal
	return string(data)
}

func costTable(random *rand.Rand, n int) fileTexts {
	masses := drawMatrix(func() float64 { return float64(1 + random.IntN(100)) }, 1, n)[0]
	return fileTexts{problemFile: formatJSON(map[string]any{"from": masses, "to": masses, "cost": drawMatrix(random.Float64, n, n)})}
}

func twoClouds(random *rand.Rand, n int) fileTexts {
	return fileTexts{problemFile: formatJSON(map[string]any{"from_points": drawMatrix(random.NormFloat64, n, 3), "to_points": drawMatrix(random.Float64, n, 3)})}
}

func oracleRequests(random *rand.Rand, count int) fileTexts {
	var lines strings.Builder
	masses := []float64{0.125, 0.125, 0.25, 0.5}
	for id := range count {
		fmt.Fprintln(&lines, formatJSON(map[string]any{"id": id, "op": "transport", "from": masses, "to": masses, "cost": drawMatrix(random.Float64, 4, 4)}))
	}
	return fileTexts{standardInput: lines.String()}
}

const (
	// builtInClaim is a true bound on the built-in mean-field quantities.
	builtInClaim = `let:
  L: (span + Kc) / (1 - beta*(Kf + delta))
assume:
  - beta*(Kf + delta) < 1
claim: loss_open <= 3*(lambda_c + beta*L*lambda_T)/(1 - beta) + eps
`
	mdpVariables = `given:
  gamma: discount
  r[S, A]: real
  P[S, A, S]: distribution
`
	perturbedRewards = mdpVariables + `  q[S, A]: real
claim: sup_norm(optimal_value(r, P, gamma) - optimal_value(q, P, gamma)) <= `
	trueGivenClaim  = perturbedRewards + "2*sup_norm(r - q)/(1 - gamma)\n"
	falseGivenClaim = perturbedRewards + "2*sup_norm(r - q)\n"
	specification   = mdpVariables + "return: optimal_value(r, P, gamma)\n"
)
