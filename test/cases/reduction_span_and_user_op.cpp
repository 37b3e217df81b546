// A span reduction and a buffer reduction of a struct with a user operator and no identity can share one
// kernel.
#include <sycl/sycl.hpp>

#include <cstdio>

struct candidate {
  int cost, where;
};

struct cheaper {
  candidate operator()(candidate a, candidate b) const {
    return a.cost < b.cost || (a.cost == b.cost && a.where < b.where) ? a : b;
  }
};

constexpr int length = 10007, bin_count = 7;

static int cost_of(int i) { return 20 + (i * 37 + 11) % 1013; }

int main() {
  sycl::queue q;
  int *d = sycl::malloc_device<int>(bin_count, q), bins[bin_count], want[bin_count];
  q.fill(d, 100, bin_count).wait();
  candidate best{5000, -1}, want_best = best;
  {
    sycl::buffer<candidate, 1> b(&best, 1);
    q.submit([&](sycl::handler &h) {
       h.parallel_for(sycl::range<1>(length),
                      sycl::reduction(sycl::span<int, bin_count>(d, bin_count), sycl::plus<int>()),
                      sycl::reduction(b, h, cheaper()), [=](sycl::id<1> id, auto &hist, auto &r) {
                        const int i = id[0];
                        hist[cost_of(i) % bin_count] += 1;
                        if (i > length / 2)
                          r.combine(candidate{cost_of(i), i}); // half the items give nothing
                      });
     }).wait_and_throw();
  }
  q.copy(d, bins, bin_count).wait();
  for (int &x : want)
    x = 100;
  for (int i = 0; i < length; ++i) {
    ++want[cost_of(i) % bin_count];
    if (i > length / 2)
      want_best = cheaper()(want_best, {cost_of(i), i});
  }

  int bad = 0;
  for (int k = 0; k < bin_count; ++k)
    if (bins[k] != want[k] && ++bad)
      std::printf("bin %d: got %d, want %d\n", k, bins[k], want[k]);
  if ((best.cost != want_best.cost || best.where != want_best.where) && ++bad)
    std::printf("best: got %d at %d, want %d at %d\n", best.cost, best.where, want_best.cost,
                want_best.where);
  sycl::free(d, q);
  return bad != 0;
}
