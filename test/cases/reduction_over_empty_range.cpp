// A reduction over zero items leaves the old value, or stores the identity when initialize_to_identity is
// given.
#include <sycl/sycl.hpp>

#include <cstdio>

int main(int argc, char **) {
  sycl::queue q{sycl::property::queue::in_order()};
  const size_t none = argc - 1;
  const sycl::property_list fresh{sycl::property::reduction::initialize_to_identity()};
  int v[4] = {77, 77, 77, 77}, *d = sycl::malloc_device<int>(4, q);
  q.copy(v, d, 4);
  for (int k = 0; k < 2; ++k) {
    const sycl::property_list props = k ? fresh : sycl::property_list{};
    q.submit([&](sycl::handler &h) {
      h.parallel_for(sycl::range<1>(none), sycl::reduction(d + k, sycl::multiplies<int>(), props),
                     [=](sycl::id<1>, auto &r) { r *= 3; });
    });
    q.submit([&](sycl::handler &h) {
      h.parallel_for(sycl::nd_range<1>(none, 16), sycl::reduction(d + 2 + k, sycl::plus<int>(), props),
                     [=](sycl::nd_item<1>, auto &r) { r += 3; });
    });
  }
  q.copy(d, v, 4).wait_and_throw();
  const int want[4] = {77, 1, 77, 0};
  const char *name[4] = {"range, kept", "range, identity", "nd_range, kept", "nd_range, identity"};

  int bad = 0;
  for (int k = 0; k < 4; ++k)
    if (v[k] != want[k] && ++bad)
      std::printf("%s: got %d, want %d\n", name[k], v[k], want[k]);
  sycl::free(d, q);
  return bad != 0;
}
