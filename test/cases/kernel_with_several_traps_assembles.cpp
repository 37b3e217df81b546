// A kernel that can stop both in std::array::at and at a __builtin_trap builds for the CPU and the GPU.
// builds: O2
// flags: --falx-targets=cpu,cuda:sm_90
#include <sycl/sycl.hpp>

#include <array>
#include <cstdio>

int half_of(int even) {
  if (even % 2 != 0)
    __builtin_trap();
  return even / 2;
}

int look_up(int i) {
  const std::array<int, 4> table = {30, 10, 0, 20};
  const int half = half_of(i * (i + 1) + i / 1000);
  return half + table.at(i / 16);
}

int main() {
  constexpr int n = 64;
  int got[n];
  sycl::queue q;
  int *out = sycl::malloc_device<int>(n, q);
  q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { out[i] = look_up(i); }).wait();
  q.copy(out, got, n).wait();
  sycl::free(out, q);

  for (int i = 0; i < n; ++i)
    if (got[i] != look_up(i)) {
      std::printf("item %d: got %d, want %d\n", i, got[i], look_up(i));
      return 1;
    }
}
