// Without the flag, a kernel that asks for a slice of a warp is refused, as SYCL wants. With it, the oldest
// GPUs reduce within the slice too.
// REQUIRES: cuda-toolkit
// RUN: falx++ -O1 --falx-targets=cuda %s -o %t && on-mock-gpu --once %t | FileCheck %s --check-prefix=REFUSED
// RUN: falx++ -O1 --falx-targets=cuda --falx-narrow-sub-groups %s -o %t
// RUN: env MOCK_CUDA_ARCHITECTURE=70 on-mock-gpu --once %t | FileCheck %s
// REFUSED: it needs sub-groups of 8 items, {{.*}} --falx-narrow-sub-groups
// CHECK: 28 92 51
#include <sycl/sycl.hpp>

#include <cstdio>

int main() try {
  sycl::queue queue;
  int *sums = sycl::malloc_shared<int>(3, queue);
  queue.parallel_for(sycl::nd_range<1>(19, 19), [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(8)]] {
    const sycl::sub_group own = item.get_sub_group();
    const int sum = sycl::reduce_over_group(own, int(item.get_global_id(0)), sycl::plus<>());
    if (own.leader())
      sums[own.get_group_linear_id()] = sum;
  });
  queue.wait();
  std::printf("%d %d %d\n", sums[0], sums[1], sums[2]);
} catch (const sycl::exception &error) {
  std::puts(error.what());
}
