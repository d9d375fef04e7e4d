about: the gradient of a ResNet's loss
over: {N: 1..6, P: 1..8, K: 1..8, D: 1..8}
given:
  root_step: real 0..1
  inputs[P, D]: real
  targets[P, D]: real
  inner[N, K, D]: real
  outer[N, K, D]: real
  bias[N, K]: real
