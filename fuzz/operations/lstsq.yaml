about: least squares, at any rank
over: {I: 1..2000, J: 1..100}
given:
  a[I, J]: real
  b[I]: real
