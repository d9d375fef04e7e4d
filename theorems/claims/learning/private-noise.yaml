about: Exploration policies picked independently, afresh at every step, give the deterministic flow of their mixture. A common pick gives a random one.
source: BK section 2.2, (18)
origin: published
over: {X: 2..3, U: 1..3, W: 1..3, N: 1..3}
given:
  # The kernel at the present distribution, and the state of each agent.
  P[X, U, X]: distribution
  state[N]: element X
  rules[W, X, U]: distribution
  weight[W]: distribution
  common: integer 0..1
  # The mean of prod(z^counts), over all z, determines the distribution of the next counts.
  z[X]: real 0..1
let:
  counts: sum(identity(X)[state[i]] for i in N)
  kernel[w in W]: policy_mean(rules[w], P)
  moments(m): "[prod(z^m), m[0]/size(N), (m[0]/size(N))^2]"
  # The digits of k are the agents' picks. In common, only the first counts.
  pick(k, i): mod(floor(k/size(W)^(i*(1 - common))), size(W))
  probability(k): prod(weight[mod(floor(k/size(W)^i), size(W))] for i in N)
  rows(k): array(kernel[pick(k, i), state[i]] for i in N)
  agents: sum(probability(k)*expectation(moments(m) for m in multinomial(1 + 0*N, rows(k))) for k in 0..size(W)^size(N) - 1)
  # The population follows the picked rule, or else the mixture.
  followed(w): if(common == 1, kernel[w], weight @ kernel)
  lifted: sum(weight[w]*expectation(prod(z^m) for m in multinomial(counts, followed(w))) for w in W)
  flow[w in W]: (counts @ followed(w))[0]/size(N)
# The counts move as under the population's rule, their mean is the mean flow, and their variance is within 1/(4N) of the flow's.
claim: "abs(agents - [lifted, weight @ flow, weight @ flow^2]) <= [0, 0, 1/(4*size(N))]"
