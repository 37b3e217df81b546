// Each submission of one kernel sees the specialization constants set for it, padded structs included, and
// the defaults otherwise.
#include <sycl/sycl.hpp>

#include <cstdio>

struct recipe_values {
  char tag;
  long long scale;
  short taps[3];
};

constexpr sycl::specialization_id<recipe_values> recipe{recipe_values{'a', 1LL << 40, {1, 2, 3}}};
constexpr sycl::specialization_id<int> repeats{2};

static long long cook(const recipe_values &r, int n) {
  long long v = r.tag + r.scale;
  for (int i = 0; i < n; ++i)
    v += r.taps[i % 3];
  return v;
}

int main() {
  sycl::queue q;
  long long *out = sycl::malloc_host<long long>(4, q);
  const recipe_values usual{'a', 1LL << 40, {1, 2, 3}}, other{'z', -7, {100, 2000, -30000}};
  for (int k = 0; k < 4; ++k) // no waiting in between: values must not leak across submissions
    q.submit([&](sycl::handler &h) {
      if (k == 1 || k == 2)
        h.set_specialization_constant<recipe>(other);
      if (k == 2)
        h.set_specialization_constant<repeats>(7);
      h.single_task([=](sycl::kernel_handler kh) {
        out[k] = cook(kh.get_specialization_constant<recipe>(), kh.get_specialization_constant<repeats>());
      });
    });
  q.wait_and_throw();
  const long long want[] = {cook(usual, 2), cook(other, 2), cook(other, 7), cook(usual, 2)};

  int bad = 0;
  for (int k = 0; k < 4; ++k)
    if (out[k] != want[k] && ++bad)
      std::printf("submission %d: got %lld, want %lld\n", k, out[k], want[k]);
  sycl::free(out, q);
  return bad != 0;
}
