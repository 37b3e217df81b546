// A lock in a device_global orders what it protects, and a loop that forks and joins takes linear memory.
//
// RUN: falx++ --falx-check -O1 %s -o %t && %t 2>&1 | count 0
#include <sycl/sycl.hpp>

#include <sys/resource.h>

sycl::ext::oneapi::experimental::device_global<int> taken;

/// The release of one item synchronises with the acquire of the next. No item waits while it holds the lock.
bool lock_protects_data(sycl::queue &q) {
  constexpr int n = 8;
  int *total = sycl::malloc_shared<int>(1, q);
  *total = 0;
  q.parallel_for(sycl::range<1>(n), [=](sycl::id<1>) {
     const sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device> lock(taken.get());
     for (bool done = false; !done;)
       if (lock.exchange(1) == 0) {
         ++*total;
         lock.store(0);
         done = true;
       }
   }).wait();
  const bool right = *total == n;
  sycl::free(total, q);
  return right;
}

long peak_mib_after(sycl::queue &q, int steps) {
  sycl::buffer<int> state(1), left(1), right(1);
  q.submit([&](sycl::handler &h) { h.fill(sycl::accessor(state, h, sycl::write_only, sycl::no_init), 0); });
  for (int step = 0; step < steps; ++step) {
    for (sycl::buffer<int> *side : {&left, &right})
      q.submit([&](sycl::handler &h) {
        sycl::accessor from(state, h, sycl::read_only);
        sycl::accessor to(*side, h, sycl::write_only, sycl::no_init);
        h.single_task([=] { to[0] = from[0]; });
      });
    q.submit([&](sycl::handler &h) {
      sycl::accessor a(left, h, sycl::read_only), b(right, h, sycl::read_only);
      sycl::accessor to(state, h, sycl::write_only);
      h.single_task([=] { to[0] = a[0] - b[0]; });
    });
  }
  q.wait();
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss >> 10;
}

int main() {
  sycl::queue q;
  const long few = peak_mib_after(q, 300), many = peak_mib_after(q, 3000);
  return many >= 20 * few || !lock_protects_data(q);
}
