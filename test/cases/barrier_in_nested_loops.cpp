// Barriers in nested loops with run-time trip counts keep a 2D work-group in step, even when some items skip
// the work between them.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <vector>

constexpr int rows = 6, columns = 10, items = rows * columns, groups = 3;

int main(int argc, char **) {
  sycl::queue q;
  const int rounds = 3 + argc, live = items - 7 * argc;
  unsigned *out = sycl::malloc_host<unsigned>(groups * items, q);

  q.submit([&](sycl::handler &h) {
     sycl::local_accessor<unsigned, 1> ring(items, h);
     h.parallel_for(sycl::nd_range<2>({groups * rows, columns}, {rows, columns}), [=](sycl::nd_item<2> it) {
       const int me = it.get_local_linear_id(), g = it.get_group(0);
       unsigned v = me + 100 * g;
       for (int r = 0; r < rounds + g; ++r) {
         for (int hop = 0; hop < r; ++hop) { // runs zero times in the first round
           if (me < live)
             ring[me] = v;
           sycl::group_barrier(it.get_group());
           if (me < live && me % 3 != hop % 3)
             v = v * 5 + ring[(me + hop + 1) % live];
           sycl::group_barrier(it.get_group());
         }
         v += r;
       }
       out[g * items + me] = v;
     });
   }).wait_and_throw();

  int bad = 0;
  for (int g = 0; g < groups; ++g) {
    std::vector<unsigned> v(items);
    for (int i = 0; i < items; ++i)
      v[i] = i + 100 * g;
    for (int r = 0; r < rounds + g; ++r) {
      for (int hop = 0; hop < r; ++hop) {
        const auto old = v;
        for (int i = 0; i < live; ++i)
          if (i % 3 != hop % 3)
            v[i] = old[i] * 5 + old[(i + hop + 1) % live];
      }
      for (auto &x : v)
        x += r;
    }
    for (int i = 0; i < items; ++i)
      if (out[g * items + i] != v[i] && bad++ < 5)
        std::printf("group %d item %d: got %u, want %u\n", g, i, out[g * items + i], v[i]);
  }
  sycl::free(out, q);
  return bad != 0;
}
