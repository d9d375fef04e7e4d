about: A small step against the mean of |f - y|*grad f does not raise the mean squared error.
source: OT (4); repaired as neural/gradient-step
origin: erratum
expect: refuted
over: {L: 1..2, K: 1..2, D: 1, N: 1..3, P: 7..36}
given:
  root_step: real 1/4..1
  # The activation is z/(1 + activation*|z|): the identity or softsign.
  activation: integer 0..1
  inner[L, K, D]: real -3..3
  bias[L, K]: real -3..3
  outer[L, K, D]: real -3..3
  inputs[N, D]: real -3..3
  targets[N, D]: real -3..3
  # Stored counterexamples have a direction, which this claim does not read.
  direction[P]: real -13..13
let:
  h: root_step^2
  z(n, i): inner[n] @ X(n, i) + bias[n]
  damping(n, i): 1/(1 + activation*abs(z(n, i)))
  units(n, i): z(n, i)*damping(n, i)
  X(n, i): if(n == 0, inputs[i], X(n - 1, i) + h*units(n - 1, i) @ outer[n - 1])
  residual[i in N]: X(size(L), i)[0] - targets[i, 0]
  # The gradient of the output in each unit's inner, bias and outer, by backpropagation.
  in_z(n, i): h*damping(n, i)^2*(outer[n] @ Y(n + 1, i))
  Y(n, i): if(n == size(L), 1 + 0*inputs[i], Y(n + 1, i) + in_z(n, i) @ inner[n])
  gradient[i in N, n in L, k in K]: "[in_z(n, i)[k]*X(n, i)[0], in_z(n, i)[k], h*units(n, i)[k]*Y(n + 1, i)[0]]"
  step: abs(residual) @ gradient/size(N)
  # The rate at which the step raises half the mean squared error.
  rise: -sum(step*(residual @ gradient))/size(N)
claim: rise <= 0
