// With default compiler flags, built-ins give the defined answer for NaN, ties and saturation, and sin, exp
// and pow stay accurate for large arguments.
#include <sycl/sycl.hpp>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>

int main() {
  sycl::queue q;
  float *x = sycl::malloc_host<float>(8, q), *f = sycl::malloc_host<float>(10, q);
  int *n = sycl::malloc_host<int>(8, q);
  const float values[] = {0, 0, -2.5f, 100000.f, 80.f, 1.000244140625f, 0.f, -3.f};
  const std::uint32_t nan_and_inf[] = {0x7fc00000, 0x7f800000};
  std::memcpy(x, values, sizeof values), std::memcpy(x, nan_and_inf, sizeof nan_and_inf);
  q.single_task([=] {
     const int zero = int(x[6]);
     f[0] = sycl::fmin(x[0], x[2]), f[1] = sycl::fmax(x[2], x[0]);
     f[2] = sycl::round(x[2]), f[3] = sycl::rint(x[2]);
     f[4] = sycl::fma(x[5], x[5], -1.00048828125f); // zero if the product is rounded first
     f[5] = sycl::fmod(x[3], x[7]), f[6] = sycl::pow(x[7], -x[7]);
     f[7] = sycl::sin(x[3]), f[8] = sycl::exp(x[4]), f[9] = sycl::pow(x[5], x[3]);
     n[0] = sycl::isnan(x[0]), n[1] = sycl::isinf(x[1]), n[2] = sycl::isfinite(x[1]);
     n[3] = sycl::clz(zero), n[4] = sycl::clz(std::uint8_t(zero + 1));
     n[5] = sycl::mul_hi(zero - 3, 1 << 30), n[6] = sycl::add_sat(zero + 2147483600, 100);
     n[7] = sycl::rotate(std::uint8_t(zero + 0x81), std::uint8_t(1));
   }).wait_and_throw();
  const double want_f[] = {-2.5,
                           -2.5,
                           -3,
                           -2,
                           std::ldexp(1., -24),
                           1,
                           -27,
                           std::sin(1e5),
                           std::exp(80.),
                           std::pow(1.000244140625, 1e5)};
  const int want_n[] = {1, 1, 0, 32, 7, -1, 2147483647, 3};
  const char *name_f[] = {"fmin", "fmax", "round", "rint", "fma", "fmod", "pow of a negative",
                          "sin",  "exp",  "pow"};
  const char *name_n[] = {"isnan",         "isinf",  "isfinite", "clz(0)",
                          "clz of a byte", "mul_hi", "add_sat",  "rotate"};

  int bad = 0;
  for (int k = 0; k < 10; ++k) {
    std::uint32_t bits; // checked by bits so that host optimisation cannot hide a NaN
    std::memcpy(&bits, f + k, 4);
    const double slack =
        k < 6 ? 0 : 2e-6 * std::fabs(want_f[k]); // at least 16 ulp, the loosest OpenCL bound of these
    if (((bits >> 23 & 255) == 255 || std::fabs(f[k] - want_f[k]) > slack) && ++bad)
      std::printf("%s: got %.9g, want %.9g\n", name_f[k], f[k], want_f[k]);
  }
  for (int k = 0; k < 8; ++k)
    if (n[k] != want_n[k] && ++bad)
      std::printf("%s: got %d, want %d\n", name_n[k], n[k], want_n[k]);
  sycl::free(x, q), sycl::free(f, q), sycl::free(n, q);
  return bad != 0;
}
