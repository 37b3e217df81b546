// In 2D and 3D ranges the last index varies fastest and every item runs once, even when any one dimension is
// a prime far above 65535.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <vector>

template <int D> int run(sycl::queue &q, sycl::range<D> r) {
  std::vector<unsigned> v(r.size(), 0);
  {
    sycl::buffer<unsigned, D> b(v.data(), r);
    q.submit([&](sycl::handler &h) {
       sycl::accessor a(b, h, sycl::read_write);
       h.parallel_for(r, [=](sycl::item<D> it) {
         size_t by_hand = 0;
         for (int d = 0; d < D; ++d)
           by_hand = by_hand * it.get_range(d) + it.get_id(d);
         a[it.get_id()] += unsigned(1 + by_hand + 2 * it.get_linear_id());
       });
     }).wait_and_throw();
  }
  for (size_t i = 0; i < v.size(); ++i)
    if (v[i] != 1 + 3 * i) {
      std::printf("%dD range %zu x %zu ..., element %zu: got %u, want %zu\n", D, r[0], r[1], i, v[i],
                  1 + 3 * i);
      return 1;
    }
  return 0;
}

int main() {
  sycl::queue q;
  constexpr size_t big = 131071, bigger = 2097143;
  int bad = run(q, sycl::range<2>(bigger, 1)) + run(q, sycl::range<2>(3, big));
  for (auto r : {sycl::range<3>(big, 2, 3), sycl::range<3>(2, big, 3), sycl::range<3>(2, 3, big),
                 sycl::range<3>(5, 7, 11)})
    bad += run(q, r);
  return bad != 0;
}
