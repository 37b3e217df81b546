// Work-items and commands that nothing orders, and collectives that disagree.
//
// RUN: falx++ --falx-check %s -o %t && not %t 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: env FALX_DISABLE=check-shortcuts not %t 2>&1 | FileCheck %s --implicit-check-not=error:
#include <sycl/sycl.hpp>

using namespace sycl;

namespace {

template <memory_scope Scope> using relaxed = atomic_ref<int, memory_order::relaxed, Scope>;

void races(queue &q, int *x) {
  // CHECK: [[@LINE+1]]: error: race: work-item (1) reads 4 bytes
  q.parallel_for(4, [=](id<1>) { x[0] = x[0] + 1; }).wait();
  // CHECK: [[@LINE+2]]: error: race:
  // CHECK: remedy: atomics of different work-groups need memory_scope::device
  q.parallel_for(nd_range<1>(4, 2), [=](nd_item<1>) { ++relaxed<memory_scope::work_group>(x[0]); }).wait();
  q.parallel_for(nd_range<2>({2, 2}, {1, 2}), [=](nd_item<2> it) {
     const std::size_t i = it.get_global_linear_id();
     x[i] = 1;
     group_barrier(it.get_group());
     // CHECK: [[@LINE+2]]: error: race: work-item (0, 0) of group (1, 0) reads
     // CHECK: the other access: work-item (0, 0) of group (0, 0) wrote at {{.*}}:[[@LINE-3]]
     x[4 + i] = x[0];
   }).wait();
  q.parallel_for(2, [=](id<1> i) {
     if (i == 0)
       x[0] = 5;
     // CHECK: [[@LINE+2]]: error: race:
     if (relaxed<memory_scope::device>(x[7])++ != 0 && i == 1)
       x[1] = x[0];
   }).wait();
  q.parallel_for(nd_range<1>(16, 16), [=](nd_item<1> it) {
     const std::size_t i = it.get_local_id(0);
     x[i] = 1;
     group_barrier(it.get_sub_group());
     if (i == 8)
       // CHECK: [[@LINE+1]]: error: race: work-item (8)
       x[8] = x[9] + x[7];
   }).wait();
}

void collectives(queue &q) {
  q.parallel_for(nd_range<1>(8, 8), [](nd_item<1> it) {
    const unsigned i = it.get_local_id(0);
    // CHECK: [[@LINE+1]]: error: barrier: work-item (0) of group (0) passes 0 to a group function
    group_broadcast(it.get_group(), 1, i % 2);
    // CHECK: [[@LINE+1]]: error: barrier: {{.*}} passes 1
    shift_group_left(it.get_sub_group(), 1, i + 1);
    // CHECK: [[@LINE+1]]: error: sub-group: {{.*}} 31
    select_from_group(it.get_sub_group(), 1, 31);
    if (i < 3)
      // CHECK: [[@LINE+1]]: error: barrier: {{.*}} only 3 of the 8 work-items of its sub-group
      any_of_group(it.get_sub_group(), true);
    group_barrier(it.get_group());
  });
}

void commands(queue &q, int *x) {
  int *y = malloc_device<int>(16, q);
  q.fill(y, 1, 16);
  // CHECK: [[@LINE+2]]: error: dependency: a copy reads 64 bytes
  // CHECK: the other access: a fill wrote at {{.*}}:[[@LINE-2]]
  q.copy(y, x, 16);
  // CHECK: [[@LINE+1]]: error: dependency: the host reads 4 bytes
  std::printf("%d\n", x[0]);
  // CHECK: [[@LINE+1]]: error: dependency: the host frees
  free(y, q);
  q.wait();

  queue first{property::queue::in_order()}, second{property::queue::in_order()};
  first.single_task([=] { x[1] = x[0]; });
  // CHECK: [[@LINE+1]]: error: dependency: the single task writes
  second.single_task([=] { x[0] = 2; }).wait();
  first.wait();
}

} // namespace

int main() {
  queue q;
  int *x = malloc_shared<int>(16, q);
  races(q, x);
  collectives(q);
  commands(q, x);
  free(x, q);
}
