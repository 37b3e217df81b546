// The loop that probes a large frame overwrites r11, so it comes before any branch that could leave a value
// there.
// RUN: falx++ -O2 --falx-targets=cpu -S %s -o - | FileCheck %s
#include <sycl/sycl.hpp>

// CHECK-LABEL: {{^falx.cpu.*v3x1.body:}}
// CHECK-NOT: {{^\s*j[a-z]+}}
// CHECK: movq %rsp, %r11
void fill_and_sum(sycl::handler &handler, sycl::range<2> groups, unsigned *sums, unsigned step) {
  handler.parallel_for_work_group(groups, sycl::range<2>(2, 16), [=](sycl::group<2> group) {
    constexpr unsigned size = 10000;
    unsigned pool[size];
    for (unsigned i = 0; i < size; ++i)
      pool[i] = i * step;
    group.parallel_for_work_item([&](sycl::h_item<2> item) {
      sums[item.get_global().get_linear_id()] += pool[item.get_local_id(1) * step];
    });
  });
}
