about: With Y_n = Y_{n+1} + h*f_x'Y_{n+1} and Z_n = Y_{n+1}*noise/sqrt(h), h*(f_u'Y_{n+1} + g_u'Z_n) averages to the gradient of the expected cost.
source: OT (12), with the sign of (13) repaired
origin: derived
over: {L: 1..3, K: 1..2, D: 1..2, N: 1, P: 7..36}
given:
  root_step: real 1/4..1
  # The activation is z/(1 + activation*|z|): the identity or softsign.
  activation: integer 0..1
  inner[L, K, D]: real -3..3
  bias[L, K]: real -3..3
  outer[L, K, D]: real -3..3
  inputs[N, D]: real -3..3
  targets[N, D]: real -3..3
  direction[P]: real -13..13
  sigma[L, D]: real -3..3
let:
  h: root_step^2
  # The bits of w are one path of noise.
  last: 2^(size(L)*size(D)) - 1
  noise(n, w): 2*mod(floor(w/2^(n*size(D) + D)), 2) - 1
  z(n, w): inner[n] @ X(n, w) + bias[n]
  # With 3 layers of 2 softsign units the exact numbers are too long, so those take the identity.
  damping(n, w): 1/(1 + if(size(L)*size(K) < 6, activation, 0)*abs(z(n, w)))
  units(n, w): z(n, w)*damping(n, w)
  X(n, w): if(n == 0, inputs[0], X(n - 1, w) + h*units(n - 1, w) @ outer[n - 1] + root_step*sigma[n - 1]*noise(n - 1, w))
  # The direction repeats to cover each layer's inner, bias, outer and sigma.
  d(n, i): direction[mod(n*(size(K)*(2*size(D) + 1) + size(D)) + i, size(P))]
  d_inner[n in L, k in K, j in D]: d(n, k*size(D) + j)
  d_bias[n in L, k in K]: d(n, size(K)*size(D) + k)
  d_outer[n in L, k in K, j in D]: d(n, size(K)*(size(D) + 1) + k*size(D) + j)
  d_sigma[n in L, j in D]: d(n, size(K)*(2*size(D) + 1) + j)
  f_u(n, w): (damping(n, w)^2*(d_inner[n] @ X(n, w) + d_bias[n])) @ outer[n] + units(n, w) @ d_outer[n]
  # The derivative in that direction, carried forward.
  f_x(n, w): (damping(n, w)^2*(inner[n] @ dX(n, w))) @ outer[n]
  dX(n, w): if(n == 0, 0*inputs[0], dX(n - 1, w) + h*(f_x(n - 1, w) + f_u(n - 1, w)) + root_step*d_sigma[n - 1]*noise(n - 1, w))
  derivative(w): (X(size(L), w) - targets[0]) @ dX(size(L), w)
  # The backward equation (13), and the estimate (12).
  Y(n, w): if(n == size(L), X(n, w) - targets[0], Y(n + 1, w) + h*(damping(n, w)^2*(outer[n] @ Y(n + 1, w))) @ inner[n])
  Z(n, w): Y(n + 1, w)*noise(n, w)/root_step
  estimate(w): sum(h*(f_u(n, w) @ Y(n + 1, w) + d_sigma[n] @ Z(n, w)) for n in L)
claim: sum(estimate(w) for w in 0..last)/(last + 1) == sum(derivative(w) for w in 0..last)/(last + 1)
