// A kernel gets no variant that its launches can hardly use.
// DEFINE: %{build} = rm -rf %t && falx++ -O1 --falx-targets=cpu --falx-keep=%t -c %s -o %t.o
// DEFINE: %{list} = ls %t | grep -E 'v3.*ll' | sed -E 's/\.v3x[0-9]+//' | sort | paste -sd ' '
// RUN: %{build} && %{list} | FileCheck %s --match-full-lines
// CHECK: exported.general.ll exported.ll firm.ll parsed.general.ll parsed.ll
// RUN: %{build} --falx-disable=variant-pruning && %{list} | FileCheck %s --check-prefix=ALL
// ALL: firm.general.ll firm.ll idle.{{.*}}ll
#include <sycl/sycl.hpp>

void parse(unsigned &size);

template <class Name> static void rotate(sycl::queue &queue, int *data, unsigned size) {
  queue.parallel_for<Name>(sycl::nd_range<1>(1024, size), [=](sycl::nd_item<1> item) {
    const int next = data[item.get_global_id(0) ^ 1];
    sycl::group_barrier(item.get_group());
    data[item.get_global_id(0)] = next;
  });
}

[[maybe_unused]] static void unused(sycl::queue &queue, int *data) { rotate<class idle>(queue, data, 64); }

[[gnu::noinline]] void for_any_file(sycl::queue &queue, int *data, unsigned size) {
  rotate<class exported>(queue, data, size);
}

void submit(sycl::queue &queue, int *data) {
  rotate<class firm>(queue, data, 64);
  for_any_file(queue, data, 64);
  unsigned size = 64;
  parse(size);
  rotate<class parsed>(queue, data, size);
}
