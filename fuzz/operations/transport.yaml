about: the least cost of a coupling
given:
  from[I]: distribution
  to[J]: distribution
  cost[I, J]: real
