// The logarithms.
#include "number.hpp"

namespace falx::cpu_math {
namespace {

/// log(1 + f) - f. Double would need twenty terms in f, so it pays for a division instead.
template <class T> T log1p_tail(T f) {
  if constexpr (is_float<T>) {
    return f * f * polynomial(f, coefficients<T>::log1p);
  } else {
    const T s = f / (2 + f);
    return s * fma(2 * s * s, polynomial(s * s, coefficients<T>::atanh), -f);
  }
}

/// `logarithm` if `x` is positive and finite, or else what any logarithm of `x` is.
template <class T> T with_special_values(T x, T logarithm) {
  const T special = choose(x == 0, -infinity<T>, choose(x < 0, not_a_number<T>, x));
  return choose((x > 0) && (x < infinity<T>), logarithm, special);
}

template <class T> T log(T x) {
  const auto [e, f] = decompose(x);
  return with_special_values(x, fma(e, coefficients<T>::ln_2[0], f + log1p_tail(f)));
}

template <class T> T log2(T x) {
  using c = coefficients<T>;
  const auto [e, f] = decompose(x);
  return with_special_values(x, e + fma(f, c::log2_e[0], log1p_tail(f) * c::log2_e[0]));
}

/// The low parts of the constants make powers of ten exact.
template <class T> T log10(T x) {
  using c = coefficients<T>;
  const auto [e, f] = decompose(x);
  const T low = fma(log1p_tail(f), c::log10_e[0], fma(e, c::log10_2[1], f * c::log10_e[1]));
  return with_special_values(x, fma(e, c::log10_2[0], fma(f, c::log10_e[0], low)));
}

template <class T> T log1p(T x) {
  using c = coefficients<T>;
  const T sum = 1 + x;
  const auto [e, f] = decompose(sum);
  const T lost = (x - (sum - 1)) / sum;
  const T logarithm = fma(e, c::ln_2[0], f + (log1p_tail(f) + fma(e, c::ln_2[1], lost)));
  return choose(sum == 1, x, with_special_values(sum, logarithm));
}

} // namespace
} // namespace falx::cpu_math

FALX_UNARY(log)
FALX_UNARY(log2)
FALX_UNARY(log10)
FALX_UNARY(log1p)
