about: the optimal cost of a finite MDP
over: {X: 1..100, U: 1..100}
given:
  cost[X, U]: real
  kernel[X, U, X]: distribution
  discount: discount
