about: the optimal cost of N coordinated agents
over: {X: 1..6, U: 1..6}
given:
  cost[X, U, X]: real
  kernel[X, U, X, X]: distribution
  discount: discount
  counts[X]: integer 0..200
