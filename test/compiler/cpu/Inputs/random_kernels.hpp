// What the programs of random_kernels.py share: the arrays of a kernel, and a digest of what it left in them.
#pragma once

#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstdio>
#include <sys/mman.h>
#include <vector>

template <sycl::memory_scope Scope>
using relaxed = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, Scope>;
using atomic = relaxed<sycl::memory_scope::device>;
using local_atomic = relaxed<sycl::memory_scope::work_group>;

inline void add_by_exchange(unsigned &total, unsigned amount) {
  unsigned old = 0;
  while (!atomic(total).compare_exchange_strong(old, old + amount)) {
  }
}

/// Hides a size from the compiler, so that a kernel's variants cannot assume it.
inline std::size_t opaque(std::size_t size) {
  asm volatile("" : "+r"(size));
  return size;
}

struct arrays {
  const void *page;
  unsigned *out, *dense, *totals;
  unsigned short *narrow;
};

using any_long [[gnu::may_alias]] = unsigned long;

#define UNPACK(data)                                                                                         \
  const auto *input = static_cast<const unsigned *>((data).page);                                            \
  const auto *bytes = static_cast<const unsigned char *>((data).page);                                       \
  const any_long *longs = static_cast<const any_long *>((data).page);                                        \
  unsigned *out = (data).out, *dense = (data).dense, *totals = (data).totals;                                \
  unsigned short *narrow = (data).narrow;                                                                    \
  const unsigned u = opaque(7)

/// A page of noise between two that fault.
inline const void *guarded_page() {
  constexpr std::size_t size = 4096;
  auto *page =
      static_cast<unsigned *>(mmap(nullptr, 3 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) +
      size / sizeof(unsigned);
  mprotect(page, size, PROT_READ | PROT_WRITE);
  unsigned state = 1;
  std::generate_n(page, size / sizeof(unsigned), [&] { return (state = state * 1664525 + 1013904223) >> 8; });
  return page;
}

[[gnu::noinline]] inline void check(int seed, void (*launch)(sycl::handler &, const arrays &)) {
  constexpr std::size_t items = 20000;
  static sycl::queue queue;
  static const void *const page = guarded_page();
  std::vector<unsigned> out(4 * items), dense(items), totals(32);
  std::vector<unsigned short> narrow(items);
  const arrays data{page, out.data(), dense.data(), totals.data(), narrow.data()};
  queue.submit([&](sycl::handler &handler) { launch(handler, data); }).wait_and_throw();

  unsigned long digest = 0;
  const auto add = [&](const auto &values) {
    for (const unsigned value : values)
      digest = (digest ^ value) * 1099511628211UL;
  };
  add(out), add(dense), add(totals), add(narrow);
  std::printf("%d %lx\n", seed, digest);
  std::fflush(stdout);
}
