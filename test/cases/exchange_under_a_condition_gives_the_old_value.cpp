// A value that is loaded and then overwritten under a condition stays the old one, in vectors too.
// builds: O2
// device: cpu
#include <sycl/sycl.hpp>

#include <cstdio>
#include <utility>

constexpr int n = 256;

static int exchange_if_large(int *__restrict cells, int choice, int i) {
  return choice > 3 ? std::exchange(cells[i], i) : choice;
}

[[gnu::always_inline]] static inline void exchange_all(int *__restrict cells, int *__restrict choices) {
  for (int i = 0; i < n; ++i)
    choices[i] = exchange_if_large(cells, choices[i], i);
}

[[gnu::target("avx2"), gnu::noinline]] static void exchange_on_host(int *cells, int *choices) {
  exchange_all(cells, choices);
}

int main() {
  sycl::queue q;
  int *cells = sycl::malloc_shared<int>(2 * n, q), *choices = cells + n;
  int failures = 0;
  const auto check = [&](const char *name, auto run) {
    for (int i = 0; i < n; ++i) {
      cells[i] = -i;
      choices[i] = i % 7;
    }
    run();
    for (int i = 0; i < n; ++i)
      if (choices[i] != (i % 7 > 3 ? -i : i % 7))
        return void(failures += std::printf("%s, element %d: got %d\n", name, i, choices[i]));
  };
  check("range", [&] {
    q.parallel_for(n, [=](int i) { choices[i] = exchange_if_large(cells, choices[i], i); }).wait();
  });
  check("single_task", [&] { q.single_task([=] { exchange_all(cells, choices); }).wait(); });
  if (__builtin_cpu_supports("avx2"))
    check("host", [&] { exchange_on_host(cells, choices); });
  sycl::free(cells, q);
  return failures == 0 ? 0 : 1;
}
