// Accesses that go astray. Each is reported once, and the program carries on.
//
// RUN: falx++ --falx-check -O2 %s -o %t && not %t 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: env FALX_DISABLE=check-shortcuts not %t 2>&1 | FileCheck %s --implicit-check-not=error:
#include <sycl/sycl.hpp>

using namespace sycl;

namespace {

void pointers(queue &q, int *out) {
  int *near = malloc_shared<int>(4, q), *far = malloc_shared<int>(4, q);
  // CHECK: [[@LINE+2]]: error: out of bounds: the single task writes 4 bytes outside its allocation
  // CHECK: of shared memory of 16 bytes, allocated at {{.*}}:[[@LINE-2]]
  q.single_task([=, into_far = far - near] { near[into_far] = 1; });
  // CHECK: [[@LINE+1]]: error: out of bounds: {{.*}} outside all allocations
  q.single_task([=, unset = static_cast<int *>(nullptr)] { *out = unset[2]; }).wait();
  free(near, q);
  // CHECK: [[@LINE+2]]: error: freed: the single task reads 4 bytes
  // CHECK: freed at {{.*}}:[[@LINE-2]]
  q.single_task([=] { *out = *near; });
  int on_the_stack = 1;
  // CHECK: [[@LINE+1]]: error: host memory:
  q.single_task([&on_the_stack, out] { *out = on_the_stack; }).wait();
  // CHECK: [[@LINE+1]]: error: out of bounds: the host writes 4 bytes
  static_cast<volatile int *>(far)[4] = 0;
  free(far, q);
}

void arrays(queue &q, int *out) {
  q.single_task([=] {
    int squares[4];
    for (int i = 0; i <= 4; ++i)
      // CHECK: [[@LINE+2]]: error: out of bounds:
      // CHECK: byte 16 of a private array of 16 bytes
      squares[i] = i * i;
    *out = squares[3];
  });
  buffer<int, 2> grid({4, 4});
  q.submit([&](handler &cgh) {
    const accessor corner(grid, cgh, range(2, 2), id(1, 1), write_only);
    const local_accessor<int> first(4, cgh), second(4, cgh);
    cgh.parallel_for(nd_range<1>(3, 3), [=](nd_item<1> it) {
      const std::size_t i = it.get_local_id(0);
      // CHECK: [[@LINE+1]]: error: out of bounds: work-item (2) of group (0) uses index 2 of an accessor
      corner[i][0] = 1;
      // CHECK: [[@LINE+2]]: error: out of bounds:
      // CHECK: byte 16 of a local array of 16 bytes
      first.get_pointer()[2 * i] = 1;
      second[i] = static_cast<int>(&corner[0][2] - &corner[0][0]);
    });
  });
}

void alignment(queue &q) {
  char *packet = malloc_device<char>(1024, q);
  for (const int header_bytes : {8, 4})
    // CHECK: [[@LINE+1]]: error: misaligned: {{.*}} writes 8 bytes at an address that is 4 past a multiple of 8
    q.parallel_for(64, [=](id<1> i) { reinterpret_cast<double *>(packet + header_bytes)[i] = 1; });
  // CHECK: [[@LINE+1]]: error: misaligned: {{.*}} 16 bytes at an address that is 8 past a multiple of 16
  q.single_task([=] { *reinterpret_cast<float4 *>(packet + 8) = float4(1); }).wait();
  free(packet, q);
}

void fresh_memory(queue &q, int *out) {
  struct pair {
    int first, second;
  };
  pair *pairs = malloc_device<pair>(1, q);
  q.single_task([=] { pairs->first = 1; });
  q.single_task([=] {
    // CHECK: [[@LINE+1]]: error: uninitialised:
    const pair copy = *pairs;
    *out = copy.first + copy.second;
  });
  buffer<int> sums(1);
  q.submit([&](handler &cgh) {
    // CHECK: [[@LINE+1]]: error: uninitialised:
    cgh.single_task([total = accessor(sums, cgh)] { total[0] += 1; });
  });
  q.wait();
  // CHECK: [[@LINE+1]]: error: device memory: the host reads 4 bytes
  *out = pairs->first;
  // CHECK: [[@LINE-15]]: warning: leak: 8 bytes in 1 allocation
}

} // namespace

int main() {
  queue q{property::queue::in_order()};
  int *out = malloc_host<int>(1, q);
  pointers(q, out);
  arrays(q, out);
  alignment(q);
  fresh_memory(q, out);
  free(out, q);
}
// CHECK: found 13 mistakes
