about: If the model is within epsilon of a linear one, Sigma is invertible and beta*K < 1, the fitted model's optimal plan loses at most 2*(1 + kappa)*(epsilon_c + beta*L*epsilon_T)/(1 - beta).
source: joins uniform/leverage and limit/open
origin: derived
over: {X: 2, U: 2, E: 2, C: 1..3, F: 1..2, M: 1..3}
given:
  # A distribution is m = mu[0], cut into the cells C. Every function is affine on each cell.
  beta: discount
  start: real 0..1
  point[M]: real 0..1
  weight[M]: distribution
  # The features at the ends E of each cell. They may jump, as bins do. The first is replaced by 1.
  G[C, E, F]: real -1..1
  # The true cost, and the true probability of state 0, at m = 0 and at the upper end of each cell.
  cost_0[X, U]: real
  cost_at[C, X, U]: real
  p_0[X, U]: real 0..1
  p_at[C, X, U]: real 0..1
  # The bits of a plan are a pure rule for each of two steps.
  plan: integer 0..15
let:
  Phi[c in C, e in E, f in F]: if(f == 0, 1, G[c, e, f])
  cost[c in C, e in E]: if(c + e == 0, cost_0, cost_at[c + e - 1])
  p[c in C, e in E]: if(c + e == 0, p_0, p_at[c + e - 1])
  cell(m): min(floor(m*size(C)), size(C) - 1)
  ends(m): array(1 - e + (2*e - 1)*(m*size(C) - cell(m)) for e in E)
  phi(m): ends(m) @ Phi[cell(m)]
  true_cost(m): ends(m) @ cost[cell(m)]
  true_p(m): ends(m) @ p[cell(m)]
  mu(m): array(if(x == 0, m, 1 - m) for x in X)
  # An agent in x trains on the points with the weights seen[x]. hat(m, x) maps their values to the fit at m.
  seen[x in X, j in M]: weight[j]*mu(point[j])[x]/sum(weight[k]*mu(point[k])[x] for k in M)
  inverse[x in X]: solve(array(sum(seen[x, j]*phi(point[j])[f]*phi(point[j]) for j in M) for f in F), identity(F))
  hat(m, x): array(seen[x, j]*(phi(m) @ inverse[x] @ phi(point[j])) for j in M)
  fitted_cost(m): array(hat(m, x) @ array(true_cost(point[j])[x] for j in M) for x in X)
  fitted_p(m): array(min(1, max(0, hat(m, x) @ array(true_p(point[j])[x] for j in M))) for x in X)
  mean(table, m, k): sum(mu(m)[x]*table[x, mod(floor(k/2^x), 2)] for x in X)
  next(k): mean(true_p(start), start, k)
  planned_next(k): mean(fitted_p(start), start, k)
  actual(k): mean(true_cost(start), start, k) + beta*mean(true_cost(next(mod(k, 4))), next(mod(k, 4)), floor(k/4))
  planned(k): mean(fitted_cost(start), start, k) + beta*mean(fitted_cost(planned_next(mod(k, 4))), planned_next(mod(k, 4)), floor(k/4))
  loss: actual(plan) - min(actual(k) for k in 0..15)
  # Each supremum is at the end of a cell.
  kappa[x in X]: sqrt(max(Phi[c, e] @ inverse[x] @ Phi[c, e] for c in C for e in E))
  # The linear model is the fit at the ends of the cells, moved to the middle of its errors.
  gram: array(sum(Phi[c, e, f]*Phi[c, e] for c in C for e in E) for f in F)
  residual(table): table - Phi @ solve(gram, array(sum(Phi[c, e, f]*table[c, e] for c in C for e in E) for f in F))
  error(r): max((1 + kappa[x])*span(array(array(r[c, e, x, u] for e in E) for c in C))/2 for x in X for u in U)
  lambda_c: error(residual(cost))
  lambda_T: error(residual(p))
  slope(f): size(C)*max(sup_norm(f[c, 1] - f[c, 0]) for c in C)
  gap(f): max(abs(f[c, e, 0, u] - f[c, e, 1, v]) for c in C for e in E for u in U for v in U)
  K: slope(p) + gap(p)
  L: (slope(cost) + gap(cost))/(1 - beta*K)
assume:
  - beta*K < 1
  - planned(plan) <= min(planned(k) for k in 0..15)
claim: loss <= 2*(lambda_c + beta*L*lambda_T)/(1 - beta)
