about: the optimal undiscounted cost of a finite MDP with absorbing states
over: {X: 1..100, U: 1..100}
given:
  cost[X, U]: real
  kernel[X, U, X]: distribution
  absorbing[X]: integer 0..1
