// Mistakes through a pointer that the launch has already used well, which the checker's shortcuts know.
//
// RUN: falx++ --falx-check -O2 %s -o %t && not %t 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: env FALX_DISABLE=check-shortcuts not %t 2>&1 | FileCheck %s --implicit-check-not=error:
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  constexpr std::size_t n = 64, last = n - 1;
  auto *in = sycl::malloc_device<std::int64_t>(n, q), *out = sycl::malloc_device<std::int64_t>(n, q);
  q.fill(in, std::int64_t{1}, last);

  // CHECK: [[@LINE+1]]: error: uninitialised: work-item (63)
  q.parallel_for(n, [=](std::size_t i) { out[i] = in[i] + 1; });
  // CHECK: [[@LINE+1]]: error: out of bounds: work-item (63)
  q.parallel_for(n, [=](std::size_t i) { in[i] = out[i + 1]; });
  // CHECK: [[@LINE+1]]: error: race: work-item (63) writes
  q.parallel_for(n, [=](std::size_t i) { out[i % last] = 2; });
  // CHECK: [[@LINE+2]]: error: race: work-item (63) writes
  // CHECK: the other access: work-item (0) read
  q.parallel_for(n, [=](std::size_t i) { out[i] = i == last ? 0 : out[last]; });

  using relaxed = sycl::atomic_ref<std::int64_t, sycl::memory_order::relaxed, sycl::memory_scope::device>;
  q.parallel_for(n, [=](std::size_t i) {
    if (i == last)
      // CHECK: [[@LINE+1]]: error: race: work-item (63) writes
      relaxed(in[last - 1]).store(0);
    else if (relaxed(in[i]).load() >= 0)
      out[i] = in[i];
  });

  // A narrow access makes the checker replace its record of the allocation, halfway through the launch.
  q.parallel_for(n, [=](std::size_t i) {
    if (i == 10)
      reinterpret_cast<char *>(out + i)[1] = 0;
    else
      // CHECK: [[@LINE+2]]: error: race: work-item (63) writes
      // CHECK: the other access: work-item (10) wrote
      out[i == last ? 10 : i] = 3;
  });

  q.wait();
  sycl::free(in, q);
  sycl::free(out, q);
}
