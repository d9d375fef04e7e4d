about: the cost of a policy for N agents
over: {X: 1..6, U: 1..6}
given:
  cost[X, U, X]: real
  kernel[X, U, X, X]: distribution
  discount: real 0..1
  counts[X]: integer 0..200
  policy[X, X, U]: distribution
  horizon: integer 1..12
