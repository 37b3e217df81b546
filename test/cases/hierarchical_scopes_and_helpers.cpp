// In a hierarchical kernel, group-scope code runs once and is shared, private_memory stays per item, and item
// loops work from a helper function.
#include <sycl/sycl.hpp>

#include <cstdio>

constexpr int width = 12, groups = 5, wide_items = 31;

static void stamp(sycl::group<1> g, int *marks) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) { marks[it.get_global_id(0)] += 1; });
}

int main() {
  sycl::queue q;
  int *out = sycl::malloc_host<int>(2 * width * groups + groups, q), *marks = out + width * groups,
      *visits = marks + width * groups;
  for (int i = 0; i < 2 * width * groups + groups; ++i)
    out[i] = 0;

  q.submit([&](sycl::handler &h) {
     h.parallel_for_work_group(sycl::range<1>(groups), sycl::range<1>(width), [=](sycl::group<1> g) {
       int shared[wide_items], base = 1000 * int(g.get_group_id(0));
       sycl::private_memory<int, 1> mine(g);
       visits[g.get_group_id(0)] += 1;
       g.parallel_for_work_item([&](sycl::h_item<1> it) { mine(it) = 2 * int(it.get_local_id(0)); });
       g.parallel_for_work_item(sycl::range<1>(wide_items), [&](sycl::h_item<1> it) {
         shared[it.get_logical_local_id(0)] = int(it.get_logical_local_id(0));
       });
       for (int k = 0; k < wide_items; ++k)
         base += shared[k];
       g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_global_id(0)] = base + mine(it); });
       stamp(g, marks);
     });
   }).wait_and_throw();

  int bad = 0;
  for (int i = 0; i < width * groups; ++i) {
    const int want = 1000 * (i / width) + wide_items * (wide_items - 1) / 2 + 2 * (i % width);
    if ((out[i] != want || marks[i] != 1 || visits[i / width] != 1) && bad++ < 5)
      std::printf("item %d: got %d (want %d), helper ran %d times, group scope %d times (want 1 each)\n", i,
                  out[i], want, marks[i], visits[i / width]);
  }
  sycl::free(out, q);
  return bad != 0;
}
