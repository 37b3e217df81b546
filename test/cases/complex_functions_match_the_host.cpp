// Std::complex functions in a kernel agree with the host's, for large finite arguments and at infinity.
// builds: O2
#include <sycl/sycl.hpp>

#include <complex>
#include <cstdio>
#include <vector>

using C = std::complex<float>;
constexpr int n = 8;
constexpr const char *names[n] = {"z / z", "sqrt", "log", "exp", "atanh", "atan", "exp(-inf)", "acos(inf)"};

void compute(const C *z, C *r) {
  r[0] = z[0] / z[1];
  r[1] = std::sqrt(z[0]);
  r[2] = std::log(z[0]);
  r[3] = std::exp(z[2]);
  r[4] = std::atanh(z[3]);
  r[5] = std::atan(z[3]);
  r[6] = std::exp(z[4]);
  r[7] = std::acos(z[5]);
}

bool close(float got, float want) { return got == want || std::fabs(got - want) <= 1e-4f * std::fabs(want); }

C evaluate(int function, C z) {
  // clang-format off
  switch (function) {
  case 0: return std::exp(z);
  case 1: return std::log(z);
  case 2: return std::sqrt(z);
  case 3: return std::sin(z);
  case 4: return std::cosh(z);
  case 5: return std::tanh(z);
  case 6: return std::asin(z);
  case 7: return std::acosh(z);
  default: return std::atanh(z);
  }
  // clang-format on
}

/// Tries each function on every pair of awkward parts. C leaves the sign of an infinity beside a NaN open.
int count_wrong_on_grid(sycl::queue &q) {
  constexpr int functions = 9;
  std::vector<float> parts;
  for (const float part :
       {0.f, 1e-44f, 1e-25f, 0.6f, 0.8f, 1.f, 3.f, 25.f, 89.f, 1e20f, 3e38f, INFINITY, NAN})
    parts.insert(parts.end(), {part, -part});
  std::vector<C> in;
  for (const float re : parts)
    for (const float im : parts)
      in.insert(in.end(), functions, C(re, im));
  std::vector<C> got = in;
  {
    sycl::buffer<C> values(got.data(), got.size());
    q.submit([&](sycl::handler &h) {
      h.parallel_for(got.size(),
                     [z = sycl::accessor(values, h)](size_t i) { z[i] = evaluate(i % functions, z[i]); });
    });
  }
  const auto agrees = [](float mine, float want, float beside) {
    return std::isnan(want)   ? std::isnan(mine)
           : std::isinf(want) ? mine == want || (mine == -want && std::isnan(beside))
                              : close(mine, want) || std::fabs(mine - want) < 1e-43f;
  };
  int wrong = 0;
  for (std::size_t i = 0; i < in.size(); ++i)
    if (const C want = evaluate(i % functions, in[i]);
        !agrees(got[i].real(), want.real(), want.imag()) || !agrees(got[i].imag(), want.imag(), want.real()))
      wrong +=
          std::printf("function %zu of (%g, %g): got (%g, %g), want (%g, %g)\n", i % functions, in[i].real(),
                      in[i].imag(), got[i].real(), got[i].imag(), want.real(), want.imag());
  return wrong;
}

int main() {
  const C in[] = {{3e38f, 3e38f}, {3e38f, 3e38f},        {89, 0.8f},
                  {1e20f, 1e20f}, {-INFINITY, INFINITY}, {INFINITY, 1}};
  C want[n], got[n];
  compute(in, want);
  sycl::queue q;
  C *z = sycl::malloc_device<C>(6, q), *r = sycl::malloc_device<C>(n * 64, q);
  q.copy(in, z, 6).wait();
  q.parallel_for(64, [=](size_t i) { compute(z, r + n * i); }).wait();
  q.copy(r, got, n).wait();
  int wrong = count_wrong_on_grid(q);
  for (int i = 0; i < n; ++i)
    if (!close(got[i].real(), want[i].real()) || !close(got[i].imag(), want[i].imag()))
      wrong += std::printf("%s: got (%g, %g), want (%g, %g)\n", names[i], got[i].real(), got[i].imag(),
                           want[i].real(), want[i].imag());
  return wrong != 0;
}
