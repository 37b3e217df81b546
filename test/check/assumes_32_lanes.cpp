// A reduction ported from CUDA: right only where a sub-group has 32 work-items.
//
// RUN: falx++ --falx-check %s -o %t && not %t 2>&1 | FileCheck %s
// RUN: env FALX_CHECK_SUB_GROUP=32 %t 2>&1 | count 0
// RUN: not --crash env FALX_CHECK_SUB_GROUP=12 %t 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: FALX_CHECK_SUB_GROUP is 12; it must be 4, 8, 16 or 32
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *sum = sycl::malloc_host<int>(1, q);
  q.parallel_for(sycl::nd_range<1>{32, 32}, [=](sycl::nd_item<1> it) {
     int value = 1;
     for (unsigned offset = 16; offset > 0; offset /= 2)
       // CHECK: assumes_32_lanes.cpp:[[@LINE+1]]: error: sub-group:
       value += sycl::shift_group_left(it.get_sub_group(), value, offset);
     if (it.get_local_id(0) == 0)
       *sum = value;
   }).wait_and_throw();
  sycl::free(sum, q);
}
