about: the Wasserstein distance of order p between weighted points in Euclidean space
given:
  x[I, D]: real
  from[I]: distribution
  y[J, D]: real
  to[J]: distribution
  p: real 1..16
