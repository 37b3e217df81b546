// What the migrated tests share. It is migrated with each of them.
#pragma once

#include <cstdio>
#include <cstdlib>

/// Works in kernels too.
#define EXPECT(...) ((__VA_ARGS__) ? void() : fail(__LINE__))

__device__ int failed_line;

__host__ __device__ inline void fail(int line) {
#ifdef __CUDA_ARCH__
  atomicMax(&failed_line, line);
#else
  std::printf("line %d failed\n", line);
  std::exit(1);
#endif
}

inline int verdict() {
  int line = -1;
  if (cudaGetLastError() != cudaSuccess ||
      cudaMemcpyFromSymbol(&line, failed_line, sizeof line) != cudaSuccess || line != 0)
    fail(line);
  return 0;
}
