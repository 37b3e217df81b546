// The math functions in kernels keep OpenCL's error limits, at special values too. The reference is the C
// library in long double.
#include <sycl/sycl.hpp>

#include <gtest/gtest.h>

#include <random>

namespace {

using wide = long double;
constexpr wide pi = 3.14159265358979323846264338327950288L;

wide sin_pi(wide x) {
  const wide turn = std::remainder(x, 2.0L);
  const wide folded = std::fabs(turn) > 0.5L ? std::copysign(1.0L, turn) - turn : turn;
  return folded == 0 ? std::copysign(0.0L, x) : std::sin(pi * folded);
}
wide cos_pi(wide x) { return std::sin(pi * (0.5L - std::fabs(std::remainder(x, 2.0L)))); }

wide root_n(wide x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0))
    return NAN;
  return std::copysign(std::pow(std::fabs(x), 1.0L / n), n % 2 == 0 ? 1 : x);
}

wide pow_r(wide x, wide y) { return x < 0 ? NAN : std::exp(y * std::log(x)); }

template <class T> T cosine_of_sincos(T x) {
  T cosine;
  sycl::sincos(x, &cosine);
  return cosine;
}

// Name, limit in ulp, the expression under test and its reference, both in x, y and a small integer n.
#define AS_IN_C(name, limit, ...) CASE(name, limit, sycl::name(__VA_ARGS__), ::name##l(__VA_ARGS__))
// clang-format off
#define CASES                                                                                                \
  AS_IN_C(exp, 3, x)   AS_IN_C(exp2, 3, x)  AS_IN_C(exp10, 3, x) AS_IN_C(expm1, 3, x) AS_IN_C(tanh, 5, x)    \
  AS_IN_C(log, 3, x)   AS_IN_C(log2, 3, x)  AS_IN_C(log10, 3, x) AS_IN_C(log1p, 2, x) AS_IN_C(cbrt, 2, x)    \
  AS_IN_C(sin, 4, x)   AS_IN_C(cos, 4, x)   AS_IN_C(tan, 5, x)   AS_IN_C(erf, 16, x)  AS_IN_C(erfc, 16, x)   \
  AS_IN_C(asin, 4, x)  AS_IN_C(acos, 4, x)  AS_IN_C(atan, 5, x)  AS_IN_C(sinh, 4, x)  AS_IN_C(cosh, 4, x)    \
  AS_IN_C(asinh, 4, x) AS_IN_C(acosh, 4, x) AS_IN_C(atanh, 5, x) AS_IN_C(sqrt, 0.5, x) AS_IN_C(round, 0, x)  \
  AS_IN_C(rint, 0, x)  AS_IN_C(logb, 0, x)  AS_IN_C(pow, 16, x, y) AS_IN_C(atan2, 6, x, y)                   \
  AS_IN_C(hypot, 4, x, y) AS_IN_C(fmod, 0, x, y) AS_IN_C(remainder, 0, x, y) AS_IN_C(ldexp, 0.5, x, n)       \
  CASE(rsqrt, 2, sycl::rsqrt(x), 1 / std::sqrt(x))                                                           \
  CASE(sincos, 4, cosine_of_sincos(x), std::cos(x))                                                          \
  CASE(sinpi, 4, sycl::sinpi(x), sin_pi(x))                                                                  \
  CASE(cospi, 4, sycl::cospi(x), cos_pi(x))                                                                  \
  CASE(tanpi, 6, sycl::tanpi(x), sin_pi(x) / cos_pi(x))                                                      \
  CASE(acospi, 5, sycl::acospi(x), std::acos(x) / pi)                                                        \
  CASE(atan2pi, 6, sycl::atan2pi(x, y), std::atan2(x, y) / pi)                                               \
  CASE(pown, 16, sycl::pown(x, n), std::pow(x, n))                                                           \
  CASE(powr, 16, sycl::powr(x, y), pow_r(x, y))                                                              \
  CASE(rootn, 16, sycl::rootn(x, n), root_n(x, n))
// clang-format on

struct function {
  const char *name;
  double limit;
  wide (*reference)(wide, wide, int);
};

#define CASE(name, limit, tested, reference)                                                                 \
  {#name, limit, []([[maybe_unused]] wide x, [[maybe_unused]] wide y, [[maybe_unused]] int n) -> wide {      \
     return reference;                                                                                       \
   }},
const function functions[] = {CASES};
#undef CASE

template <class T> T evaluate(int which, T x, T y, int n) {
#define CASE(name, limit, tested, reference)                                                                 \
  if (which-- == 0)                                                                                          \
    return tested;
  CASES
#undef CASE
  return 0;
}

template <class T> wide ulp_error(T got, wide want) {
  using limits = std::numeric_limits<T>;
  if (std::isnan(want) || std::isnan(got))
    return std::isnan(want) && std::isnan(got) ? 0 : INFINITY;
  if (want == 0 || (std::isinf(got) && std::isinf(static_cast<T>(want))))
    return got == static_cast<T>(want) && std::signbit(got) == std::signbit(want) ? 0 : INFINITY;
  // As in OpenCL's own tests, an overflow counts as the next number after the largest.
  const wide reached = std::isinf(got) ? std::copysign(std::ldexp(1.0L, limits::max_exponent), got) : got;
  const int exponent = std::clamp(std::ilogb(want), limits::min_exponent - 1, limits::max_exponent);
  return std::fabs(reached - want) / std::ldexp(1.0L, exponent - limits::digits + 1);
}

template <class T> struct sample {
  T x, y;
  int n;
};

/// All pairs of special values, and then a mixture of scales and hard cases.
template <class T> std::vector<sample<T>> samples() {
  using limits = std::numeric_limits<T>;
  std::mt19937_64 random;
  const auto unit = [&] { return std::uniform_real_distribution<double>(-1, 1)(random); };
  const auto small_integer = [&] { return static_cast<int>(random() % 25) - 12; };
  const auto number = [&]() -> T {
    const double choices[] = {unit(),
                              4 * unit(),
                              30 * unit(),
                              1 + unit() / 2,
                              1.2 * limits::max_exponent * unit(),
                              std::ldexp(unit(), 4 * small_integer()),
                              static_cast<double>(pi / 2 * (random() % 80000))};
    const auto choice = random() % 8;
    return choice < 7 ? static_cast<T>(choices[choice])
                      : sycl::bit_cast<T>(static_cast<falx::detail::bits_t<T>>(random()));
  };
  std::vector<sample<T>> all;
  const T special[] = {0,
                       0.5,
                       1,
                       2,
                       3,
                       limits::min(),
                       limits::denorm_min(),
                       limits::max(),
                       limits::infinity(),
                       limits::quiet_NaN()};
  for (const T x : special)
    for (const T y : special)
      for (int signs = 0; signs < 4; ++signs)
        all.push_back({signs & 1 ? -x : x, signs & 2 ? -y : y, small_integer()});
  while (all.size() < 20000) {
    const T x = number();
    // Half of the powers are near the ends of the range, where the logarithm needs most precision.
    const T y =
        all.size() % 2 ? number() : static_cast<T>(unit() * limits::max_exponent / std::log2(std::fabs(x)));
    all.push_back({std::isnan(x) ? 0 : x, std::isnan(y) ? 0 : y, small_integer()});
  }
  return all;
}

template <class T> void check_limits() {
  sycl::queue queue;
  const std::vector<sample<T>> inputs = samples<T>();
  auto *in = sycl::malloc_host<sample<T>>(inputs.size(), queue);
  T *out = sycl::malloc_host<T>(inputs.size(), queue);
  std::copy(inputs.begin(), inputs.end(), in);
  for (int which = 0; which < static_cast<int>(std::size(functions)); ++which) {
    queue
        .parallel_for(inputs.size(),
                      [=](std::size_t i) { out[i] = evaluate(which, in[i].x, in[i].y, in[i].n); })
        .wait();
    const function &tested = functions[which];
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const auto [x, y, n] = inputs[i];
      if (const wide error = ulp_error(out[i], tested.reference(x, y, n)); !(error <= tested.limit)) {
        ADD_FAILURE() << tested.name << " errs by " << error << " ulp: " << std::hexfloat << out[i]
                      << " for x = " << x << ", y = " << y << ", n = " << n;
        break;
      }
    }
  }
  sycl::free(in, queue);
  sycl::free(out, queue);
}

TEST(math, float_functions_keep_their_limits) { check_limits<float>(); }
TEST(math, double_functions_keep_their_limits) { check_limits<double>(); }

TEST(math, exact_powers_are_exact_and_native_functions_are_close) {
  sycl::queue queue;
  constexpr int count = 40;
  auto *out = sycl::malloc_host<sycl::float4>(count, queue);
  queue
      .parallel_for(count,
                    [=](std::size_t i) {
                      const auto x = static_cast<float>(i);
                      out[i] = {sycl::pow(2.0F, x), sycl::exp2(x), sycl::native::powr(x + 1, 1.5F),
                                sycl::native::sin(x) + sycl::native::cos(x) * sycl::native::rsqrt(x + 1)};
                    })
      .wait();
  for (int i = 0; i < count; ++i) {
    EXPECT_EQ(out[i].x(), std::ldexp(1.0F, i));
    EXPECT_EQ(out[i].y(), std::ldexp(1.0F, i));
    EXPECT_NEAR(out[i].z() / std::pow(i + 1, 1.5), 1, 1e-5);
    EXPECT_NEAR(out[i].w(), std::sin(i) + std::cos(i) / std::sqrt(i + 1), 1e-4);
  }
  sycl::free(out, queue);
}

} // namespace
