// Of oneMKL's interface for C, only what SYCL programs use beside the SYCL one: its integer and its
// allocator.
#pragma once

#include <stdlib.h>

#ifdef MKL_ILP64
#define MKL_INT long long
#else
#define MKL_INT int
#endif

/// An alignment that is no power of two counts as 64.
static inline void *mkl_malloc(size_t bytes, int alignment) {
  const size_t step = alignment >= 64 && (alignment & (alignment - 1)) == 0 ? (size_t)alignment : 64;
  return bytes + step < bytes ? NULL : aligned_alloc(step, (bytes + step - 1) / step * step);
}

static inline void mkl_free(void *memory) { free(memory); }
