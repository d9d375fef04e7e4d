about: the cost of a plan for N agents
over: {X: 1..6, U: 1..6}
given:
  cost[X, U, X]: real
  kernel[X, U, X, X]: distribution
  discount: real 0..1
  counts[X]: integer 0..200
  plan[T, X, U]: distribution
