// What is particular to AMD's GPUs, with waves of 64 and of 32.
//
// RUN: falx++ -O1 --falx-targets=hip:gfx90a,gfx1100 %{rocm} %{for-mock} %s -o %t
// RUN: on-mock-gpu --hip gfx90a --once %t 2>&1 | FileCheck %s -DWAVE=64 --check-prefixes=CHECK,WIDE
// RUN: on-mock-gpu --hip gfx1100 --once %t 2>&1 | FileCheck %s -DWAVE=32 --check-prefixes=CHECK,NARROW
// RUN: env %{mock} MOCK_HIP_ARCHITECTURE=gfx90a not --crash %t trap 2>&1 | FileCheck %s --check-prefix=TRAP
// RUN: env %{mock} FALX_GPU_STACK_KB=20 MOCK_HIP_ARCHITECTURE=gfx90a %t 2>&1 | FileCheck %s --check-prefix=STACK
// STACK: calls: {{.*}} ROCm gives at most 16384; lower FALX_GPU_STACK_KB
// RUN: env %{mock} FALX_DEVICE=hip not --crash %t 2>&1 | FileCheck %s --check-prefix=OTHER
// OTHER: hip: Mock GPU 0 is a gfx942; add hip:gfx942 to --falx-targets
#include <sycl/sycl.hpp>

#include <cassert>
#include <cstdio>
#include <numeric>

namespace ext = sycl::ext::oneapi::experimental;
using lock_word = sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device>;

constexpr int items = 100; // The last wave is partial.

/// Prints the sum of what the items return, or why the kernel cannot run.
template <class Kernel> void show(sycl::queue &queue, const char *name, int *results, Kernel kernel) try {
  std::fill_n(results, items, 0);
  queue.parallel_for(sycl::nd_range<1>(items, items), kernel).wait_and_throw();
  std::printf("%s: %d\n", name, std::accumulate(results, results + items, 0));
} catch (const sycl::exception &error) {
  std::printf("%s: %s\n", name, error.what());
}

template <unsigned Lanes> void count_right_lanes(sycl::queue &queue, int *results) {
  show(queue, "lanes", results, [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(Lanes)]] {
    const sycl::sub_group own = item.get_sub_group();
    const long id = item.get_global_id(0), lane = id % Lanes, first = id - lane;
    const long size = std::min<long>(Lanes, items - first);
    const auto odd = sycl::ext::oneapi::group_ballot(own, id % 2 == 1);
    const auto alike = ext::binary_partition(own, id % 2 == 1);
    results[id] =
        (sycl::select_from_group(own, id << 32, size - 1 - lane) == (first + size - 1 - lane) << 32) &
        (sycl::reduce_over_group(own, int(lane), sycl::plus<>()) == size * (size - 1) / 2) &
        (sycl::inclusive_scan_over_group(own, 1.0F, sycl::plus<>()) == lane + 1) &
        (sycl::any_of_group(own, lane == size - 1)) &
        (odd.count() == size / 2 && odd.find_high()[0] == std::size_t(size - 1)) &
        (sycl::group_broadcast(alike, lane, size / 2 - 1) == size - 2 + id % 2);
  });
}

struct wide {
  char tag;
  __int128 value;
};

/// It stays a call, whose argument and result lie in memory.
wide halve(wide number, int times) {
  return times == 0 ? number
                    : wide{char(halve(number, times - 1).tag + 1), halve(number, times - 1).value / 2};
}

int main(int argc, char ** /*argv*/) {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  sycl::queue queue([](const sycl::exception_list &errors) { std::rethrow_exception(*errors.begin()); });
  int *results = sycl::malloc_shared<int>(items, queue), *lock = sycl::malloc_shared<int>(items, queue);
  std::fill_n(lock, items, 0);

  // TRAP: falx: a kernel stopped, because a work-item at {{.*}}kernels.cpp:[[@LINE+4]] aborts
  if (argc > 1)
    show(queue, "trap", results, [=](sycl::nd_item<1>) {
      if (lock_word(*lock).load() == 0)
        std::abort();
    });

  // CHECK: sizes start at [[WAVE]]
  std::printf("sizes start at %zu\n", queue.get_device().get_info<sycl::info::device::sub_group_sizes>()[0]);
  // WIDE-NEXT: lanes: 100
  // NARROW-NEXT: lanes: {{.*}}sub-group{{.*}} 64
  count_right_lanes<64>(queue, results);
  // CHECK-NEXT: lanes: 100
  count_right_lanes<16>(queue, results);

  // WIDE-NEXT: place: 164
  // NARROW-NEXT: place: 232
  show(queue, "place", results, [=](sycl::nd_item<1>) {
    int base = 0;
    ext::if_architecture_is<ext::architecture::amd_gpu_gfx90a>([&] {
      base = 100;
    }).else_if_architecture_is_ge<ext::architecture::amd_gpu_gfx1030>([&] { base = 200; });
    *results =
        base + sycl::ext::oneapi::this_work_item::get_sub_group().get_max_local_range()[0] * falx::on_hip();
  });

  // CHECK-NEXT: lock: 300
  show(queue, "lock", results, [=](sycl::nd_item<1> item) {
    for (int round = 0; round < 3 + *(lock + 1); ++round) {
      for (int free = 0; !lock_word(*lock).compare_exchange_weak(free, 1); free = 0)
        while (lock_word(*lock).load() != 0) {
        }
      ++*results;
      lock_word(*lock).store(0);
      sycl::group_barrier(item.get_group());
    }
  });
  // Each item waits for the next.
  // CHECK-NEXT: chain: 5050
  show(queue, "chain", results, [=](sycl::nd_item<1> item) {
    const int id = item.get_global_id(0);
    int next = 0;
    while (id + 1 < items && (next = lock_word(results[id + 1]).load()) == 0) {
    }
    lock_word(results[id]).store(next + 1);
  });

  // The closure is too large for a parameter.
  // CHECK-NEXT: calls: 1500
  std::array<int, 600> table{};
  table.fill(3);
  show(queue, "calls", results, [=](sycl::nd_item<1> item) {
    int id = item.get_global_id(0);
    asm volatile("" : "+r"(id));
    const wide halved = halve({8, __int128{32} << 64}, table[id]);
    results[id] = halved.tag + int(halved.value >> 64);
  });

  // CHECK-NEXT: item 99 of    a: 0.50 -7
  // CHECK-NEXT: kernels.cpp:[[@LINE+5]]: {{.*}} Assertion `*lock != 0' failed.
  // CHECK-NEXT: print: a kernel stopped, because a work-item fails an assertion, which it has printed
  show(queue, "print", results, [=](sycl::nd_item<1> item) {
    if (const char name[] = {char('a' + *lock), 0}; item.get_global_id(0) == items - 1) {
      std::printf("item %zu of %4s: %.2f %d\n", item.get_global_id(0), name, 0.5F, -7);
      assert(*lock != 0);
    }
  });

  // CHECK-NEXT: interop: 42
  constexpr auto hip = sycl::backend::ext_oneapi_hip;
  sycl::queue over = sycl::make_queue<hip>(sycl::get_native<hip>(queue), queue.get_context());
  *results = 0;
  const sycl::event filled = queue.fill(results, 42, 1);
  sycl::make_event<hip>(sycl::get_native<hip>(filled), over.get_context()).wait();
  sycl::buffer<int> native = sycl::make_buffer<hip, int>(results, over.get_context());
  if (sycl::make_device<hip>(sycl::get_native<hip>(queue.get_device())) == over.get_device())
    std::printf("interop: %d\n", sycl::host_accessor(native)[0]);
}
