// Works on a CPU by luck; faults on a GPU.
//
// RUN: falx++ --falx-check %s -o %t && not %t 2>&1 | FileCheck %s
#include <sycl/sycl.hpp>
#include <vector>

int main() {
  sycl::queue q;
  std::vector<int> values(256);
  int *p = values.data();
  q.parallel_for(sycl::range<1>{256}, [=](sycl::id<1> i) {
     // CHECK: host_pointer.cpp:[[@LINE+1]]: error: host memory:
     p[i] = 7;
   }).wait_and_throw();
}
