// Tangles hold exactly the lanes that took one path through the source. On the CPU, lanes also keep the step
// of a GPU's warp, whether they run in a vector or on fibers.
// builds: O0 O2
#include <sycl/sycl.hpp>

#include <cstdio>

namespace ext = sycl::ext::oneapi::experimental;

namespace {

constexpr unsigned items = 48, slots = 9; // A whole sub-group and a partial one.

unsigned members(const sycl::sub_group &all) {
  return sycl::reduce_over_group(ext::entangle(all), 1U << all.get_local_linear_id(), sycl::bit_or<>());
}

/// Its destructor makes the calls in its scope share a landing pad, which must not be taken for a loop.
struct late_store {
  unsigned &slot;
  unsigned value;
  ~late_store() { slot = value; }
};

void record_tangles(const sycl::nd_item<1> &item, unsigned *seen) {
  const sycl::sub_group all = item.get_sub_group();
  const unsigned lane = all.get_local_linear_id();
  if (lane % 3 == 0 || lane % 5 == 0)
    seen[0] = members(all);
  else
    seen[0] = members(all);
  const late_store whole{seen[1], sycl::reduce_over_group(all, 1U << lane, sycl::bit_or<>())};
  unsigned turn = 0;
  while (turn++ < 3) {
    if (lane % 4 == turn)
      continue;
    seen[1 + turn] = members(all);
  }
  sycl::group_barrier(item.get_group());
  for (turn = 0;; ++turn)
    if (lane / 8 == turn) {
      seen[5] = members(all);
      break;
    }
  seen[6] = members(all);
  if (lane < 10) {
    if (lane % 2 != 0)
      return;
    seen[7] = members(all);
  }
  seen[8] = members(all);
}

/// Equal for the lanes of one tangle of that slot, and 0 for a lane that does not come to it.
unsigned path(unsigned slot, unsigned lane) {
  const unsigned paths[slots] = {1U + (lane % 3 == 0 || lane % 5 == 0),
                                 1,
                                 lane % 4 != 1,
                                 lane % 4 != 2,
                                 lane % 4 != 3,
                                 1 + lane / 8,
                                 1,
                                 lane < 10 && lane % 2 == 0,
                                 lane >= 10 || lane % 2 == 0};
  return paths[slot];
}

int check_tangles(sycl::queue &q, unsigned *out) {
  q.fill(out, 0U, items * slots).wait();
  q.parallel_for(sycl::nd_range<1>(items, items), [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(
                                                      32)]] {
     record_tangles(item, out + item.get_local_id(0) * slots);
   }).wait();
  for (unsigned i = 0; i < items * slots; ++i) {
    const unsigned item = i / slots, slot = i % slots, own = path(slot, item % 32);
    unsigned want = 0;
    for (unsigned other = item / 32 * 32; own != 0 && other < items && other / 32 == item / 32; ++other)
      want |= unsigned(path(slot, other % 32) == own) << other % 32;
    if (out[i] != want)
      return std::printf("item %u, slot %u: got %x, want %x\n", item, slot, out[i], want);
  }
  return 0;
}

unsigned count_present() { return ext::this_work_item::get_opportunistic_group().get_local_linear_range(); }

int check_lock_step(sycl::queue &q, unsigned *out) {
  q.parallel_for(sycl::nd_range<1>(32, 32), [=](sycl::nd_item<1> item) {
     const unsigned lane = item.get_local_id(0);
     const unsigned total = sycl::reduce_over_group(item.get_sub_group(), lane, sycl::plus<>());
     out[lane] = lane;
     if (lane == 0)
       out[31] = total;
     if (lane == 20)
       out[32] = 7;
     out[64 + lane] = static_cast<volatile unsigned *>(out)[32];
     out[96 + lane] = lane < 5 ? count_present() : 100 + count_present();
   }).wait();
  if (out[31] != 496 || out[64] != 7 || out[96] != 5 || out[127] != 127)
    return std::printf("got %u, %u, %u and %u\n", out[31], out[64], out[96], out[127]);
  return 0;
}

/// A spin lock makes the vectoriser decline the kernel, which then runs on fibers in any build.
template <bool Locks> int check_volatile_sum(sycl::queue &q, unsigned *out) {
  out[1] = 0;
  q.submit([&](sycl::handler &cgh) {
     const sycl::local_accessor<unsigned> shared(64, cgh);
     cgh.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
       const unsigned me = item.get_local_id(0);
       volatile unsigned *sums = &shared[0];
       sums[me] = me;
       sycl::group_barrier(item.get_group());
       if (me < 32)
         for (unsigned distance = 32; distance != 0; distance /= 2)
           sums[me] = sums[me] + sums[me + distance];
       if (me == 0)
         *out = sums[0];
       if constexpr (Locks) {
         const sycl::atomic_ref<unsigned, sycl::memory_order::acq_rel, sycl::memory_scope::device> lock(
             out[1]);
         while (lock.exchange(1) != 0) {
         }
         lock.store(0);
       }
     });
   }).wait();
  return *out == 63 * 32 ? 0 : std::printf("the sum without barriers is %u\n", *out);
}

} // namespace

int main() {
  sycl::queue q;
  unsigned *out = sycl::malloc_shared<unsigned>(items * slots, q);
  bool failed = check_tangles(q, out) != 0;
  if (q.get_device().is_cpu())
    failed |= check_lock_step(q, out) != 0 || check_volatile_sum<false>(q, out) != 0 ||
              check_volatile_sum<true>(q, out) != 0;
  sycl::free(out, q);
  return failed;
}
