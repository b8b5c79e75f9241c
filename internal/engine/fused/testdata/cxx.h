// C++ that CUDA and HIP have to keep.
#include <cmath>
#include <cstdint>

#include "check.h"

#ifdef __cplusplus
extern "C" {
enum Kind { ONE, TWO };
}
#endif

namespace physics {
struct Dual {
  double value, slope;
  Dual operator*(const Dual &other) const { return {value * other.value, value * other.slope + slope * other.value}; }
};
constexpr int million = 1'000'000;
}  // namespace physics
using physics::Dual;

template <class T, int N>
struct Array {
  T at[N];
};
template <int N, bool Negates = false>
CEED_QFUNCTION_HELPER CeedScalar Plus(CeedScalar x) {
  if constexpr (Negates) x = -x;
  return x + N;
}
CEED_QFUNCTION_HELPER Dual sqrt(Dual d) { return {sqrt(d.value), d.slope / (2 * sqrt(d.value))}; }
CEED_QFUNCTION_HELPER void Set(CeedScalar &x) { x = 3; }

CHECKS {
  START;
  const auto g = static_cast<double>(THREE);
  const auto twice = [&](double x) -> double { return 2 * x; };
  const Dual d{g, 1};
  const Array<Array<double, 1>, 2> nested = {{{{1}}, {{2}}}};
  double Dual::*member = &Dual::slope;
  Kind kind = TWO;
  CeedScalar set;
  Set(set);
  CHECK(Plus<2>(g) == 5 && Plus<2, true>(g) == -1 && set == 3 && kind == 1 && twice(g) == 6);
  CHECK(sqrt(d * d).*member == 1 && (&d)->*member == 1 && nested.at[1].at[0] == 2 && physics::million == 1000000);
  CHECK(std::pow(g, 2) == 9 && sizeof(std::int64_t) == 8 && (g > 0 and not(g > 3)) && min(g, 4.) == 3);
#if __CUDA_ARCH__ >= 350 || defined(__HIP_DEVICE_COMPILE__)
  return 0;
#endif
}
