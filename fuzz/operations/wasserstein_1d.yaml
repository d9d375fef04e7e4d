about: the Wasserstein distance of order p between weighted points on the line
given:
  x[I]: real
  from[I]: distribution
  y[J]: real
  to[J]: distribution
  p: real 1..16
