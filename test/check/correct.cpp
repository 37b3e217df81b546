// Correct code that resembles a mistake gets no report, and the right results, in any order and width.
//
// RUN: falx++ --falx-check -O1 %s -o %t && %t 2>&1 | count 0
// RUN: env FALX_CHECK_ORDER=reverse FALX_CHECK_SUB_GROUP=4 %t 2>&1 | count 0
// RUN: env FALX_CHECK_ORDER=3 FALX_CHECK_SUB_GROUP=32 %t 2>&1 | count 0
// RUN: env FALX_DISABLE=check-shortcuts %t 2>&1 | count 0
// RUN: not falx++ --falx-check --falx-flow=library %s 2>&1 | FileCheck %s
// CHECK: --falx-check needs the compiler flow
#include <sycl/sycl.hpp>

using namespace sycl;

namespace {

struct padded {
  char tag;
  double value;
  int never_set;
};

void within_a_group(queue &q, int *x) {
  char *bytes = malloc_device<char>(40, q);
  q.submit([&](handler &cgh) {
     const local_accessor<padded> tile(20, cgh);
     cgh.parallel_for(nd_range<1>(40, 20), [=](nd_item<1> it) {
       const std::size_t i = it.get_local_id(0);
       tile[i].tag = bytes[it.get_global_id(0)] = 1;
       tile[i].value = static_cast<double>(i);
       group_barrier(it.get_group());
       const padded mirrored = select_from_group(it.get_sub_group(), tile[19 - i], 0);
       const int sum = exclusive_scan_over_group(it.get_group(), int{mirrored.tag}, plus<>());
       x[it.get_global_id(0)] = sum + static_cast<int>(&tile[20] - &tile[0]);
     });
   }).wait();
  assert(x[39] == 39);
  free(bytes, q);
}

void through_atomics(queue &q, int *x) {
  using lock = atomic_ref<int, memory_order::acq_rel, memory_scope::device>;
  x[0] = x[1] = x[2] = x[3] = 0;
  q.parallel_for(nd_range<1>(12, 4), [=](nd_item<1> it) {
     if (it.get_local_id(0) == 3)
       lock(x[4 + it.get_group(0)]).store(-1);
     while (lock(x[4 + it.get_group(0)]).load() != -1) {
     }
     while (lock(x[0]).exchange(1) != 0) {
     }
     ++x[1];
     lock(x[0]).store(0);
   }).wait();
  q.parallel_for(5000, reduction(x + 2, plus<>()), [](id<1>, auto &sum) { sum += 1; }).wait();
  assert(x[1] == 12 && x[2] == 5000);
}

void between_commands(queue &q, int *x) {
  const auto step = [=] { ++*x; };
  *x = 0;
  const event first = q.single_task(step);
  q.single_task(q.single_task(first, [] {}), step);
  q.ext_oneapi_submit_barrier();
  buffer<int> token(1);
  for (int turn = 0; turn < 2; ++turn)
    q.submit([&](handler &cgh) { accessor(token, cgh), cgh.single_task(step); });
  q.submit([&](handler &cgh) { accessor(token, cgh, write_only_host_task), cgh.host_task(step); });
  const host_accessor waited(token);
  assert(*x == 5);
}

/// Setting a bit-field reads the word that holds it, which nothing has written yet.
void bit_fields(queue &q) {
  struct cell {
    unsigned kind : 3;
    unsigned weight : 29;
  };
  constexpr unsigned n = 64;
  cell got[n];
  cell *cells = malloc_device<cell>(n, q);
  q.parallel_for(range<1>(n), [=](id<1> i) {
     cells[i].kind = i % 8;
     cells[i].weight = 100 * i + cells[i].kind;
   }).wait();
  q.copy(cells, got, n).wait();
  free(cells, q);
  for (unsigned i = 0; i < n; ++i)
    assert(got[i].kind == i % 8 && got[i].weight == 100 * i + i % 8);
}

} // namespace

int main() {
  queue q;
  int *x = malloc_shared<int>(40, q);
  within_a_group(q, x);
  through_atomics(q, x);
  between_commands(q, x);
  bit_fields(q);
  free(x, q);
}
