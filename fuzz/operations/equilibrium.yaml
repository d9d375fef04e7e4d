about: an equilibrium of a mean-field game
over: {X: 1..8, U: 1..8}
given:
  cost[X, U, X]: real
  kernel[X, U, X, X]: distribution
  discount: real 0..1
  start[X]: distribution
  horizon: integer 1..12
