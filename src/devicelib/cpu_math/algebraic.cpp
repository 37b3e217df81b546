// Roots and remainders.
#include "number.hpp"

FALX_FROM_LIBM(fmod, FALX_XY)

namespace falx::cpu_math {
namespace {

template <class T> T newton_step(T root, T cube) {
  const twofold<T> square = exact_product(root, root);
  return root - fma(square.low, root, fma(square.high, root, -cube)) / (3 * square.high);
}

template <class T> T cbrt(T x) {
  const auto [e, f] = decompose(abs(x));
  const whole<T> k = round_product(e, coefficients<T>::third[0]);
  const T left = fma(k.value, -3, e); // -1, 0 or 1
  const T cube = (1 + f) * choose(left < 0, T(0.5), left + 1);
  T root = polynomial(f, coefficients<T>::cbrt) *
           choose(left < 0, T(0.79370052598409974), fma(left, 0.25992104989487316, 1));
  root = newton_step(root, cube);
  if constexpr (!is_float<T>)
    root = newton_step(root, cube);
  const T scaled = from_bits<T>(to_bits(root) + (k.low_bits << fraction_bits<T>));
  return choose(both(x != 0, abs(x) < infinity<T>), copysign(scaled, x), x);
}

template <class T> T hypot(T x, T y) {
  constexpr int safe = bias<T> / 2 - fraction_bits<T>;
  constexpr int shift = bias<T> / 2 + fraction_bits<T> + 4;
  const T larger = at_least(abs(x), abs(y));
  const T scale = choose(larger > two_to<T>(safe), two_to<T>(-shift),
                         choose(larger < two_to<T>(-safe), two_to<T>(shift), 1));
  const T a = x * scale;
  const T b = y * scale;
  const T length = sqrt(fma(a, a, b * b)) * from_bits<T>(2 * to_bits(T(1)) - to_bits(scale));
  return choose((abs(x) == infinity<T>) || (abs(y) == infinity<T>), infinity<T>, length);
}

/// While integers are exact, the quotient is at most one too large, and the remainder is exact.
template <class T> T fmod(T x, T y) {
  const T quotient = trunc(abs(x) / abs(y));
  const T rest = fma(-quotient, abs(y), abs(x));
  const bool exact = (quotient < two_to<T>(fraction_bits<T>)) && (abs(y) < infinity<T>);
  return unless(!exact, copysign(choose(rest < 0, rest + abs(y), rest), x), [=] { return libm::fmod(x, y); });
}

} // namespace
} // namespace falx::cpu_math

FALX_UNARY(cbrt)
FALX_BINARY(hypot)
FALX_BINARY(fmod)
