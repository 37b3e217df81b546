// The size of a work-group is found where a helper makes the nd_range, with each call's own arguments.
// RUN: falx++ -O2 --falx-targets=cpu --falx-report -c %s -o %t.o 2>&1 | FileCheck %s
#include <sycl/sycl.hpp>

struct extent {
  unsigned rows, columns;
};

__attribute__((noinline)) sycl::nd_range<2> tiles(std::size_t count, extent tile) {
  return {{count * tile.rows, count * tile.columns}, {tile.rows, tile.columns}};
}

template <class Name>
__attribute__((noinline)) void clear(sycl::queue &queue, int *data, std::size_t count, const extent &tile) {
  queue.parallel_for<Name>(tiles(count, tile),
                           [=](sycl::nd_item<2> item) { data[item.get_global_linear_id()] = 0; });
}

void submit(sycl::queue &queue, int *data, unsigned count) {
  // CHECK-DAG: square: cpu: {{.*}}, for work-groups of 256
  clear<class square>(queue, data, count, {16, 16});
  // CHECK-DAG: wide: cpu: {{.*}}, for work-groups of 64
  clear<class wide>(queue, data, count, {2, 32});
  // CHECK-DAG: unknown: cpu: {{.*}} with AVX-512{{$}}
  clear<class unknown>(queue, data, count, {count, count});
}

// A variable's first value is a guess only if nothing seems to change it.
unsigned fixed_rows = 4, set_later = 4, set_elsewhere;

void configure(unsigned rows) { set_later = rows; }

void submit_with_variables(sycl::queue &queue, int *data, unsigned count) {
  // CHECK-DAG: fixed: cpu: {{.*}}, for work-groups of 128
  clear<class fixed>(queue, data, count, {fixed_rows, 32});
  // CHECK-DAG: changed: cpu: {{.*}} with AVX-512{{$}}
  clear<class changed>(queue, data, count, {set_later, set_later});
  // CHECK-DAG: external: cpu: {{.*}} with AVX-512{{$}}
  clear<class external>(queue, data, count, {set_elsewhere + 4, set_elsewhere + 32});
}

// The search ends in a recursive program.
sycl::nd_range<1> halved(std::size_t size) {
  return size <= 64 ? sycl::nd_range<1>(size, size) : halved(halved(size / 2).get_local_range()[0] + 1);
}

void recurse(sycl::queue &queue, int *data, std::size_t size) {
  // CHECK-DAG: recursive: cpu: vectorised
  queue.parallel_for<class recursive>(halved(size),
                                      [=](sycl::nd_item<1> item) { data[item.get_local_id(0)] = 0; });
  if (size > 1) {
    recurse(queue, data, size / 3);
    recurse(queue, data, size - 2);
  }
}
