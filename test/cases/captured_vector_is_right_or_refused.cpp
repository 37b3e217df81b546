// A kernel that captures a std::vector by value is refused when compiled, or reads the vector's values.
// The compiler flow refuses it; see test/compiler/frontend/captures.cpp.
// builds: library
// device: cpu
#include <sycl/sycl.hpp>

#include <cstdio>
#include <vector>

#include <malloc.h>

int main() {
  mallopt(M_PERTURB, 0x55); // Freed memory no longer looks right by chance.
  constexpr int n = 1000;
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(n, q);
  const std::vector<int> sevens(n, 7);
  q.submit([&](sycl::handler &h) { h.parallel_for(n, [=](sycl::id<1> i) { out[i] = sevens[i]; }); }).wait();

  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != 7;
  if (wrong)
    std::printf("%d values are wrong; the first is %d, want 7\n", wrong, out[0]);
  sycl::free(out, q);
  return wrong != 0;
}
