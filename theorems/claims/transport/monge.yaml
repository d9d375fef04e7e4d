about: Monge >= Kantorovich, with equality for equally many equal atoms. On the line, with a convex cost of y - x, the sorted coupling is optimal, and it is a map for equally many equal, distinct atoms.
source: the problems are OT (15) and (16)
origin: derived
over: {X: 1..5, Y: 1..5, L: 1..3}
given:
  p[X]: distribution
  q[Y]: distribution
  cost[X, Y]: real
  map[X, Y]: one_hot
  square_cost[X, X]: real
  # The points on the line, in increasing order, are the partial sums of the gaps.
  offset: real
  x_gap[X]: nonnegative
  y_gap[Y]: nonnegative
  # The convex cost of z = y - x is curvature*z^2 plus the largest slope*z + height.
  curvature: nonnegative
  slope[L]: real
  height[L]: real
let:
  map_cost: p @ policy_mean(map, cost)
  uniform[i in X]: 1/size(X)
  # The least cost of sending the atoms from i on to distinct targets. The bits of taken are the targets that are in use.
  matching(i, taken): if(i == size(X), 0, min(if(mod(floor(taken/2^j), 2) == 0, square_cost[i, j] + matching(i + 1, taken + 2^j), excluded) for j in X))
  excluded: size(X)*sup_norm(square_cost)
  # The sorted coupling gives each pair the overlap of its two ranges of quantiles.
  overlap(upper, mass, other_upper, other_mass): max(0, min(upper, other_upper) - max(upper - mass, other_upper - other_mass))
  sorted[i in X, j in Y]: overlap(sum(p[k] for k in 0..i), p[i], sum(q[k] for k in 0..j), q[j])
  sorted_equal[i in X, j in X]: overlap((i + 1)/size(X), uniform[i], (j + 1)/size(X), uniform[j])
  z[i in X, j in Y]: offset + sum(y_gap[k] for k in 0..j) - sum(x_gap[k] for k in 0..i)
  convex[i in X, j in Y]: curvature*z[i, j]^2 + max(slope*z[i, j] + height)
  kantorovich: "[wasserstein(p, p @ map, cost), wasserstein(uniform, uniform, square_cost), wasserstein(p, q, convex), 1]"
  monge: "[min(map_cost, kantorovich[0]), matching(0, 0)/size(X), sum(sorted*convex), sum(sorted_equal*identity(X))]"
# The first entries are equal exactly if the map costs at least the optimal plan.
claim: monge == kantorovich
