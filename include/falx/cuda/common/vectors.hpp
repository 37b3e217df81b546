#pragma once

// Vector types. They are not sycl::vec, which has no members x to w, and pads three elements to four.

#ifdef CU_NVIDIA_LIBRARIES
#include <vector_functions.h>
#elif !defined(__cplusplus)
// clang-format off
#define CU_VECTORS(name, T)                                                                                  \
  typedef struct name##1 { T x; } name##1;                                                                   \
  typedef struct __attribute__((aligned(2 * sizeof(T)))) name##2 { T x, y; } name##2;                        \
  typedef struct name##3 { T x, y, z; } name##3;                                                             \
  typedef struct __attribute__((aligned(sizeof(T) < 4 ? 4 * sizeof(T) : 16))) name##4 { T x, y, z, w; } name##4;
// clang-format on
#else
// clang-format off
#define CU_VECTORS(name, T)                                                                                  \
  struct name##1 { T x; };                                                                                   \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                                         \
  struct name##3 { T x, y, z; };                                                                             \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                              \
  constexpr name##1 make_##name##1(T x) { return {x}; }                                                      \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                                              \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                                      \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// clang-format on
#endif

#ifdef CU_VECTORS
CU_VECTORS(char, signed char)
CU_VECTORS(uchar, unsigned char)
CU_VECTORS(short, short)
CU_VECTORS(ushort, unsigned short)
CU_VECTORS(int, int)
CU_VECTORS(uint, unsigned)
CU_VECTORS(long, long)
CU_VECTORS(ulong, unsigned long)
CU_VECTORS(longlong, long long)
CU_VECTORS(ulonglong, unsigned long long)
CU_VECTORS(float, float)
CU_VECTORS(double, double)
#undef CU_VECTORS

#ifdef __cplusplus
struct dim3 {
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }

  unsigned x, y, z;
};
#else
typedef struct dim3 {
  unsigned x, y, z;
} dim3;
#endif
#endif
