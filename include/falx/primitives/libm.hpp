// The C math library, overloaded on float and double. The plugin knows these calls by their C names.
#pragma once

#include <falx/abi/config.hpp>

namespace falx::primitive {
inline namespace FALX_FLOW {
namespace libm {

#define FALX_LIBM(name, parameters, arguments)                                                               \
  FALX_HD inline auto name parameters(float) noexcept { return __builtin_##name##f arguments; }              \
  FALX_HD inline auto name parameters(double) noexcept { return __builtin_##name arguments; }
#define FALX_X(T) (T x)
#define FALX_XY(T) (T x, T y)
#define FALX_XYZ(T) (T x, T y, T z)
#define FALX_XN(T) (T x, int n)
#define FALX_UNARY(name) FALX_LIBM(name, FALX_X, (x))
#define FALX_BINARY(name) FALX_LIBM(name, FALX_XY, (x, y))

// clang-format off
FALX_UNARY(acos)  FALX_UNARY(acosh) FALX_UNARY(asin)  FALX_UNARY(asinh)  FALX_UNARY(atan)  FALX_UNARY(atanh)
FALX_UNARY(cbrt)  FALX_UNARY(ceil)  FALX_UNARY(cos)   FALX_UNARY(cosh)   FALX_UNARY(erf)   FALX_UNARY(erfc)
FALX_UNARY(exp)   FALX_UNARY(exp2)  FALX_UNARY(expm1) FALX_UNARY(fabs)   FALX_UNARY(floor)
FALX_UNARY(ilogb) FALX_UNARY(log)   FALX_UNARY(log10) FALX_UNARY(log1p)  FALX_UNARY(log2)  FALX_UNARY(logb)
FALX_UNARY(rint)  FALX_UNARY(round) FALX_UNARY(sin)   FALX_UNARY(sinh)   FALX_UNARY(sqrt)  FALX_UNARY(tan)
FALX_UNARY(tanh)  FALX_UNARY(trunc) FALX_UNARY(tgamma)

FALX_BINARY(atan2) FALX_BINARY(copysign) FALX_BINARY(fmax) FALX_BINARY(fmin) FALX_BINARY(fmod)
FALX_BINARY(hypot) FALX_BINARY(pow)      FALX_BINARY(remainder)

FALX_LIBM(fma, FALX_XYZ, (x, y, z))
FALX_LIBM(ldexp, FALX_XN, (x, n))
// clang-format on

#if defined(__clang__) &&                                                                                    \
    __clang_major__ < 18 // Many editors have such a clang inside, and it lacks this one.
                                    template <class T>
                                    T exp10(T x) noexcept {
  return pow(T{10}, x);
}
#else
                                    FALX_UNARY(exp10)
#endif

#undef FALX_BINARY
#undef FALX_UNARY
#undef FALX_XN
#undef FALX_XYZ
#undef FALX_XY
#undef FALX_X
#undef FALX_LIBM

} // namespace libm
} // namespace FALX_FLOW
} // namespace falx::primitive
