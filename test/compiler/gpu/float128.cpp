// A kernel that computes in __float128 is right on the CPU, and is refused for a GPU.
// REQUIRES: cuda-toolkit
// RUN: not falx++ -O2 --falx-targets=cpu,cuda -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: falx++ -O2 --falx-targets=cpu %s -o %t && env FALX_DEVICE=cpu %t
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  double *x = sycl::malloc_host<double>(2, q);
  x[0] = 1;
  x[1] = 0x1p-100;
  // CHECK: float128.cpp:[[@LINE+1]]:{{.*}} error: SYCL kernel computes in __float128, which a GPU lacks
  q.single_task([=] { x[0] = static_cast<double>(static_cast<__float128>(x[0]) + x[1] - x[0]); }).wait();
  const bool right = x[0] == x[1];
  sycl::free(x, q);
  return right ? 0 : 1;
}
