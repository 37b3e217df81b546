// A work-item reads its neighbour's local memory with no barrier after the write.
//
// RUN: falx++ --falx-check %s -o %t && not %t 2>&1 | FileCheck %s
// RUN: env FALX_CHECK_ORDER=reverse not %t 2>&1 | FileCheck %s
// RUN: env FALX_CHECK_ORDER=7 not %t 2>&1 | FileCheck %s
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_device<int>(128, q);
  q.submit([&](sycl::handler &h) {
     sycl::local_accessor<int> tile{128, h};
     h.parallel_for(sycl::nd_range<1>{128, 128}, [=](sycl::nd_item<1> it) {
       const size_t i = it.get_local_id(0);
       tile[i] = static_cast<int>(i);
       // CHECK: [[@LINE-1]]: error: race:
       // CHECK: the other access: work-item ({{[0-9]+}}) of group (0) read at {{.*}}:[[@LINE+1]]
       out[i] = tile[127 - i];
     });
   }).wait_and_throw();
  sycl::free(out, q);
}
