// Types and operations that the random kernels lack give the same results in vectors as on the host.
// RUN: falx++ -O2 --falx-targets=cpu --falx-disable=cost-model,avx-512 --falx-report %s -o %t 2>&1 | \
// RUN:   FileCheck %s --implicit-check-not=portable
// RUN: env FALX_DEVICE=cpu %t
// CHECK-COUNT-8: cpu: vectorised
#include <sycl/sycl.hpp>

#include <array>
#include <cassert>
#include <complex>
#include <cstdio>

/// Compares `compute(i)` in a kernel with the same on the host, for all items but the last, which is guarded.
template <class Compute> int differs(sycl::queue &queue, const char *name, int items, Compute compute) {
  using result = decltype(compute(0));
  auto *got = sycl::aligned_alloc_shared<result>(64, items, queue);
  const result untouched = got[items - 1] = compute(1);
  queue
      .parallel_for(items,
                    [=](sycl::id<1> at) {
                      if (const int i = at[0]; i < items - 1)
                        got[i] = compute(i);
                    })
      .wait();
  int wrong = 0;
  for (int i = 0; i < items; ++i)
    wrong += got[i] == (i < items - 1 ? compute(i) : untouched) ? 0 : 1;
  if (wrong != 0)
    std::printf("%s: %d wrong\n", name, wrong);
  sycl::free(got, queue);
  return wrong;
}

int main() {
  sycl::queue queue;
  int wrong = differs(queue, "complex", 77,
                      [](int i) { return std::complex<float>(i, 1) * std::complex<float>(2, i); });
  wrong +=
      differs(queue, "three fields", 77, [](int i) { return std::array{short(i), short(-i), short(i * i)}; });
  wrong += differs(queue, "half", 77, [](int i) { return sycl::half(i) * sycl::half(0.5) + sycl::half(1); });
  wrong += differs(queue, "vec", 77, [](int i) {
    const sycl::int4 v = sycl::int4(i, 1, 2, 3) * sycl::int4(i % 5) + 7;
    return std::array{v.x(), v.y(), v.z(), v.w()};
  });
  wrong += differs(queue, "overflow", 77, [](int i) {
    unsigned product = 0;
    assert(i >= 0);
    const auto wide = static_cast<unsigned __int128>(~0UL) * i;
    return __builtin_mul_overflow(i, 0x7000000U, &product) ? unsigned(wide >> 64) : product;
  });
  wrong +=
      differs(queue, "large quotients", 77, [](int i) { return (long{i - 30} << (i % 50)) / (i % 7 - 8); });
  wrong += differs(queue, "large private array", 77, [](int i) {
    std::array<double, 300> table = {};
    for (int k = 0; k < i; ++k)
      table[k * i % 300] += k;
    return table[i] + table[2 * i];
  });
  // Large enough for streaming stores.
  wrong += differs(queue, "streaming", (1 << 22) + 5, [](int i) { return long{i} * 3; });
  return wrong == 0 ? 0 : 1;
}
