// Complex numbers as pairs, for C and C++.
#pragma once

#include <falx/cuda/common/vectors.hpp>

// NOLINTBEGIN(modernize-use-using)
typedef float2 cuFloatComplex;
typedef float2 cuComplex;
typedef double2 cuDoubleComplex;
// NOLINTEND(modernize-use-using)

// clang-format off
#define CU_COMPLEX(T, Real, f)                                                                               \
  static inline T make_##T(Real x, Real y) { T z = {x, y}; return z; }                                       \
  static inline Real cuCreal##f(T z) { return z.x; }                                                         \
  static inline Real cuCimag##f(T z) { return z.y; }                                                         \
  static inline Real cuCabs##f(T z) { return __builtin_hypot##f(z.x, z.y); }                                 \
  static inline T cuConj##f(T z) { return make_##T(z.x, -z.y); }                                             \
  static inline T cuCadd##f(T a, T b) { return make_##T(a.x + b.x, a.y + b.y); }                             \
  static inline T cuCsub##f(T a, T b) { return make_##T(a.x - b.x, a.y - b.y); }                             \
  static inline T cuCmul##f(T a, T b) { return make_##T(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }     \
  static inline T cuCfma##f(T a, T b, T c) { return cuCadd##f(cuCmul##f(a, b), c); }                         \
  static inline T cuCdiv##f(T a, T b) {                                                                      \
    const Real scale = __builtin_fabs##f(b.x) + __builtin_fabs##f(b.y); /* Squares might overflow. */        \
    const T small = make_##T(b.x / scale, -b.y / scale);                                                     \
    const T product = cuCmul##f(make_##T(a.x / scale, a.y / scale), small);                                  \
    const Real norm = small.x * small.x + small.y * small.y;                                                 \
    return make_##T(product.x / norm, product.y / norm);                                                     \
  }
// clang-format on
CU_COMPLEX(cuFloatComplex, float, f)
CU_COMPLEX(cuDoubleComplex, double, )
#undef CU_COMPLEX

static inline cuComplex make_cuComplex(float x, float y) { return make_cuFloatComplex(x, y); }
static inline cuDoubleComplex cuComplexFloatToDouble(cuComplex z) { return make_cuDoubleComplex(z.x, z.y); }
static inline cuComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return make_cuComplex((float)z.x, (float)z.y);
}
