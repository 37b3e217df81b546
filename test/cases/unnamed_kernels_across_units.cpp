// Unnamed kernels in templates and anonymous namespaces stay distinct, and a shared inline kernel links,
// across units and shared libraries. It is also built twice, with UNIT as 1 and as 2, and the second linked
// in as an object or a shared library.
#include <sycl/sycl.hpp>

#include <cstdio>

#ifndef UNIT
#define UNIT 0
#endif
template <int K> void scaled(sycl::queue &q, int *p) { // the same kernel in both units
  q.single_task([=] { *p = K * 11; });
}

template <class F> void apply(sycl::queue &q, int *p, F f) {
  q.single_task([=] { *p = f(); });
}

namespace {
void own(sycl::queue &q, int *p) { // same spelling in both units, different body
  q.single_task([=] { *p = 500 + UNIT; });
}

void launch_all(sycl::queue &q, int *p) {
  own(q, p);
  scaled<2>(q, p + 1), scaled<3>(q, p + 2);
  apply(q, p + 3, [] { return 70 + UNIT; }), apply(q, p + 4, [] { return 80 + UNIT; });
}
} // namespace

void other_unit(sycl::queue &q, int *p);
#if UNIT != 1
void other_unit(sycl::queue &q, int *p) { launch_all(q, p); }
#endif
#if UNIT != 2
int main() {
  sycl::queue q;
  int *out = sycl::malloc_host<int>(10, q), bad = 0;
  for (int i = 0; i < 10; ++i)
    out[i] = 0;
  launch_all(q, out);
  other_unit(q, out + 5);
  q.wait_and_throw();
  const int want[10] = {500 + UNIT,     22, 33, 70 + UNIT,     80 + UNIT,
                        500 + 2 * UNIT, 22, 33, 70 + 2 * UNIT, 80 + 2 * UNIT};
  for (int i = 0; i < 10; ++i)
    if (out[i] != want[i] && ++bad)
      std::printf("unit %d kernel %d: got %d, want %d\n", 1 + i / 5, i % 5, out[i], want[i]);
  sycl::free(out, q);
  return bad != 0;
}
#endif
