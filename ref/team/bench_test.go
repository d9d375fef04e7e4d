package team_test

import (
	"fmt"
	"testing"

	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/team"
)

// dense is a model with two actions and affine entries, in which nothing is zero and no action repeats another.
func dense(states int) *ref.Model {
	m := generators.Model(states, 2, generators.Affine).Example(states)
	m.Discount = exact.Frac(9, 10)
	for x := range states {
		for u := range 2 {
			noise := generators.PositiveLaw(states).Example(2*x + u)
			for y, entry := range m.Kernel[x][u] {
				m.Kernel[x][u][y] = entry.Add(ref.Const(noise[y])).Scale(exact.Half)
			}
		}
	}
	return m
}

func BenchmarkSolve(b *testing.B) {
	for _, job := range []struct {
		name   string
		m      *ref.Model
		agents []int
		width  exact.Q
	}{
		{"taxi", example(b, "taxi"), []int{16, 100, 500}, nano},
		{"dense2", dense(2), []int{16, 100, 500}, nano},
		{"dense3", dense(3), []int{8, 16, 20, 50}, nano},
		{"cyber", example(b, "cyber"), []int{10, 20}, nano},
		{"exact-taxi", example(b, "taxi"), []int{4, 10, 30}, exact.Zero},
	} {
		for _, agents := range job.agents {
			b.Run(fmt.Sprint(job.name, "/N=", agents), func(b *testing.B) {
				for b.Loop() {
					if got := team.Value(job.m, team.NearestCounts(job.m.Start, agents), job.width); job.width.Less(got.Width()) {
						b.Fatal("too wide:", got)
					}
				}
			})
		}
	}
}

func BenchmarkPlanCost(b *testing.B) {
	for _, size := range [][2]int{{2, 16}, {2, 100}, {3, 8}, {3, 16}} {
		m, agents := dense(size[0]), size[1]
		plan := generators.Plan(size[0], 2).Example(1)
		for t := range 200 {
			plan.First = append(plan.First, generators.Rule(size[0], 2).Example(t))
		}
		b.Run(fmt.Sprintf("states=%d/N=%d", size[0], agents), func(b *testing.B) {
			for b.Loop() {
				team.PlanCost(m, team.NearestCounts(m.Start, agents), plan, nano)
			}
		})
	}
}
