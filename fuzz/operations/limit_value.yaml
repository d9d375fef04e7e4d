about: the optimal cost of an infinite population
over: {X: 1..4, U: 1..6}
given:
  cost[X, U, X]: real
  kernel[X, U, X, X]: distribution
  discount: discount
  start[X]: distribution
