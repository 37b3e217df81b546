// With floating-point traps on, a kernel that guards its divisions does not stop the program.
// builds: O2
// device: cpu
// SYCL 2020 does not speak of traps. No work-item here divides by zero, and on a GPU the host's mask has no
// effect.
#include <sycl/sycl.hpp>

#include <cfenv>
#include <cstdio>

int main() {
  constexpr int n = 1024;
  sycl::queue q;
  double *mass = sycl::malloc_shared<double>(n, q), *inverse = sycl::malloc_shared<double>(n, q);
  for (int i = 0; i < n; ++i)
    mass[i] = i % 2 ? 4 : 0;

  feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
  q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) {
     if (mass[i] != 0)
       inverse[i] = 1 / mass[i];
     else
       inverse[i] = 0;
   }).wait();
  const bool host_kept_traps = fedisableexcept(FE_ALL_EXCEPT) == (FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);

  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += inverse[i] != (i % 2 ? 0.25 : 0);
  sycl::free(mass, q);
  sycl::free(inverse, q);
  if (wrong == 0 && host_kept_traps)
    return 0;
  std::printf("%d values are wrong; the host %s its traps\n", wrong, host_kept_traps ? "kept" : "lost");
  return 1;
}
