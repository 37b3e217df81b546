// Sub-group collectives involve exactly the real members when the work-group size is not a multiple of the
// sub-group size.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <map>

struct observation {
  int sg, lane, size, sum, least, scan, last, next, all;
};

int main() {
  sycl::queue q;
  int bad = 0;
  auto check = [&](const char *what, int w, int i, int got, int want) {
    if (got != want && bad++ < 8)
      std::printf("size %d item %d %s: got %d, want %d\n", w, i, what, got, want);
  };
  for (int w : {1, 3, 13, 37, 67}) {
    observation *s = sycl::malloc_host<observation>(w, q);
    q.parallel_for(sycl::nd_range<1>(w, w), [=](sycl::nd_item<1> it) {
       const auto sg = it.get_sub_group();
       const int i = it.get_local_id(0), v = 1000 - i, n = sg.get_local_linear_range();
       s[i] = {int(sg.get_group_linear_id()),
               int(sg.get_local_linear_id()),
               n,
               sycl::reduce_over_group(sg, v, sycl::plus<int>()),
               sycl::reduce_over_group(sg, v, sycl::minimum<int>()),
               sycl::inclusive_scan_over_group(sg, v, sycl::plus<int>()),
               sycl::group_broadcast(sg, v, n - 1),
               sycl::shift_group_left(sg, v, 1),
               sycl::all_of_group(sg, v > 0)};
     }).wait_and_throw();
    std::map<int, std::map<int, int>> members; // sub-group -> lane -> item
    for (int i = 0; i < w; ++i)
      check("is alone with its (sub-group id, lane)", w, i, members[s[i].sg].emplace(s[i].lane, i).second, 1);
    for (int i = 0; i < w; ++i) {
      const auto &m = members[s[i].sg];
      int sum = 0, least = 1000, scan = 0;
      for (auto [lane, j] : m) {
        sum += 1000 - j;
        if (1000 - j < least)
          least = 1000 - j;
        if (lane <= s[i].lane)
          scan = sum;
        if (lane == s[i].lane + 1)
          check("shift", w, i, s[i].next, 1000 - j);
      }
      check("size", w, i, s[i].size, int(m.size()));
      check("sum", w, i, s[i].sum, sum);
      check("minimum", w, i, s[i].least, least);
      check("scan", w, i, s[i].scan, scan);
      check("broadcast", w, i, s[i].last, 1000 - m.rbegin()->second);
      check("all_of", w, i, s[i].all, 1);
    }
    sycl::free(s, q);
  }
  return bad != 0;
}
