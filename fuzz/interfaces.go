package fuzz

// TotalVariator computes the total variation ½Σ|μ(x) − ν(x)|.
type TotalVariator interface {
	TV(mu, nu []float64) (float64, error)
}

// Transporter computes the least Σπ(i,j)·cost[i][j] over couplings π of two distributions.
type Transporter interface {
	Transport(from, to []float64, cost [][]float64) (float64, error)
}

// LineWassersteinMeter computes the Wasserstein distance of order p between weighted points on the line, in any order.
type LineWassersteinMeter interface {
	Wasserstein1D(x, from, y, to []float64, p float64) (float64, error)
}

// WassersteinMeter computes the Wasserstein distance of order p between weighted points, for the Euclidean distance.
type WassersteinMeter interface {
	Wasserstein(x [][]float64, from []float64, y [][]float64, to []float64, p float64) (float64, error)
}

// Projector finds a distribution that is nearest to a row of numbers in total variation.
type Projector interface {
	Project(row []float64) ([]float64, error)
}

// Kernel is T(y|x,u,μ) = Σ μ(z)·Kernel[x][u][z][y].
type Kernel = [][][][]float64

// Model is affine in μ: c(x,u,μ) = Σ μ(z)·Cost[x][u][z].
type Model struct {
	Cost     [][][]float64
	Kernel   Kernel
	Discount float64
}

// Plan has a rule for each step: γ_t(u|x) is Plan[t][x][u].
type Plan = [][][]float64

// Policy is γ(u|x,μ) = Σ μ(z)·Policy[x][z][u].
type Policy = [][][]float64

// DobrushinMeter computes δ_T: the sup of ‖T(·|x,u,μ) − T(·|x′,u′,μ)‖ over μ, u, u′ and x ≠ x′.
type DobrushinMeter interface {
	Dobrushin(kernel Kernel) (float64, error)
}

// Flower computes F(μ,γ) = Σ μ(x)·rule[x][u]·T(·|x,u,μ).
type Flower interface {
	Flow(kernel Kernel, mu []float64, rule [][]float64) ([]float64, error)
}

// PlanCoster computes the cost of an infinite population that follows a plan for its length.
type PlanCoster interface {
	PlanCost(m Model, start []float64, plan Plan) (float64, error)
}

// OpenLooper computes the true cost of the rules that a policy takes along the learned kernel's own flow.
type OpenLooper interface {
	OpenLoopCost(m Model, learned Kernel, start []float64, policy Policy, horizon int) (float64, error)
}

// ClosedLooper computes the cost of a policy that is fed the true μ_t.
type ClosedLooper interface {
	ClosedLoopCost(m Model, start []float64, policy Policy, horizon int) (float64, error)
}

// Exploiter computes what one agent can save against a population that follows a plan for its length.
type Exploiter interface {
	Exploitability(m Model, start []float64, plan Plan) (float64, error)
}

// EquilibriumSolver finds a plan of the given length whose exploitability is 0.
type EquilibriumSolver interface {
	Equilibrium(m Model, start []float64, horizon int) (Plan, error)
}

// Fitter finds a θ that minimises |aθ − b|². Where several do, it may return an error.
type Fitter interface {
	LeastSquares(a [][]float64, b []float64) ([]float64, error)
}

// Coefficients are what the online learner keeps for one state and action: the
// cost is Theta·Φ, and the probability of the state y is Q[y]·Φ.
type Coefficients struct {
	Theta []float64   `json:"value"`
	Q     [][]float64 `json:"q"`
}

// Visit is one observed step from the learner's state and action.
type Visit struct {
	Features   []float64
	Cost, Rate float64
	Next       int
}

// Learner takes the online learner's step for each visit in turn, and returns new coefficients.
type Learner interface {
	Learn(start Coefficients, visits []Visit) (Coefficients, error)
}

// MDPSolver computes the least discounted cost from each state, given cost[x][u] and kernel[x][u][y].
type MDPSolver interface {
	MDPValue(cost [][]float64, kernel [][][]float64, discount float64) ([]float64, error)
}

// RestrictedMDPSolver is an MDPSolver that takes an action u in a state x only if allowed[x][u] is 1.
type RestrictedMDPSolver interface {
	RestrictedMDPValue(cost [][]float64, kernel [][][]float64, discount float64, allowed [][]int) ([]float64, error)
}

// HorizonMDPSolver computes the least discounted cost of horizon steps, and then of terminal[x].
type HorizonMDPSolver interface {
	HorizonMDPValue(cost [][]float64, kernel [][][]float64, discount float64, terminal []float64, horizon int) ([]float64, error)
}

// AbsorbingMDPSolver computes the least undiscounted cost until a state with absorbing[x] = 1, which every policy reaches.
type AbsorbingMDPSolver interface {
	AbsorbingMDPValue(cost [][]float64, kernel [][][]float64, absorbing []int) ([]float64, error)
}

// TeamSolver computes V_N: the least discounted mean cost of coordinated agents, of whom counts[x] start in x.
type TeamSolver interface {
	TeamValue(m Model, counts []int) (float64, error)
}

// TeamOpenLooper computes the mean cost of agents who each draw their own action from a plan, for its length.
type TeamOpenLooper interface {
	TeamOpenLoopCost(m Model, counts []int, plan Plan) (float64, error)
}

// TeamClosedLooper computes the mean cost of agents who each draw their own action from a policy, fed their empirical distribution.
type TeamClosedLooper interface {
	TeamClosedLoopCost(m Model, counts []int, policy Policy, horizon int) (float64, error)
}

// LimitSolver computes V: the least discounted cost of an infinite population, over all randomised rules.
type LimitSolver interface {
	LimitValue(m Model, start []float64) (float64, error)
}

// Network is a network with one batch of data. With h = RootStep², φ(z) = z/(1 + |z|)
// and m the mean of the particles, layer n moves the particle x to
//
//	x + h·Σₖ Outer[n][k]·φ(Inner[n][k]·x + Coupling[n][k]·m + Bias[n][k]) + √h·Sigma[n]·Noise[n][particle].
//
// The loss is the mean over the particles of ½|x − target|² after the last layer.
type Network struct {
	RootStep        float64
	Inputs, Targets [][]float64
	Inner, Outer    [][][]float64
	Bias            [][]float64
	Sigma           [][]float64   // nil in a ResNet
	Noise           [][][]float64 // nil in a ResNet
	Coupling        [][][]float64 // nil unless the particles interact
}

// Gradient is a Network's loss, and its derivative in each parameter that the network has.
type Gradient struct {
	Loss     float64       `json:"value"`
	Inner    [][][]float64 `json:"d_inner"`
	Outer    [][][]float64 `json:"d_outer"`
	Bias     [][]float64   `json:"d_bias"`
	Sigma    [][]float64   `json:"d_sigma,omitzero"`
	Coupling [][][]float64 `json:"d_coupling,omitzero"`
}

// ResNetDifferentiator differentiates a Network with no noise and no coupling.
type ResNetDifferentiator interface {
	ResNetGradient(Network) (Gradient, error)
}

// StochasticDifferentiator differentiates a Network with no coupling, for the given noise.
type StochasticDifferentiator interface {
	StochasticGradient(Network) (Gradient, error)
}

// ParticleDifferentiator differentiates a Network of interacting particles, for the given noise.
type ParticleDifferentiator interface {
	ParticleGradient(Network) (Gradient, error)
}
