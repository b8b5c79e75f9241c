// An atomic addition for CUDA and HIP where the hardware's will not do.
FUNCTION void ceedgo_add_by_exchange(double *p, double x) {
  unsigned long long *bits = (unsigned long long *)p;
  for (unsigned long long seen = *bits, expected = ~seen; seen != expected;) {
    expected = seen;
    seen = atomicCAS(bits, expected, __double_as_longlong(__longlong_as_double(expected) + x));
  }
}
