// Between the floating-point formats of PTX and `double`, which holds every value of each.
#pragma once

#include "program.hpp"

#include <bit>
#include <cfenv>
#include <cmath>

namespace ptx {

/// Sets the host's rounding for as long as it lives.
class rounding_scope {
public:
  explicit rounding_scope(rounding mode) : changed_(mode != rounding::nearest) {
    constexpr int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    if (changed_)
      std::fesetround(modes[static_cast<int>(mode)]);
  }
  ~rounding_scope() {
    if (changed_)
      std::fesetround(FE_TONEAREST);
  }

private:
  bool changed_;
};

/// For the formats of 16 bits.
inline int fraction_bits(const type &format) { return format.kind == type::family::floating ? 10 : 7; }
inline int exponent_bias(const type &format) { return format.kind == type::family::floating ? 15 : 127; }

inline word flush_subnormal(word bits, const type &format) {
  const word exponent = format.width == 64   ? word{0x7FF} << 52
                        : format.width == 32 ? 0x7F800000
                                             : 0x7FFF >> fraction_bits(format) << fraction_bits(format);
  return (bits & exponent) == 0 ? bits & word{1} << (format.width - 1) : bits;
}

inline double value_of(word bits, const type &format, bool flushes) {
  bits = flushes ? flush_subnormal(bits, format) : bits;
  if (format.width == 32)
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (format.width == 64)
    return std::bit_cast<double>(bits);
  const int places = fraction_bits(format), bias = exponent_bias(format);
  const int exponent = static_cast<int>(bits & 0x7FFF) >> places, one = 1 << places;
  const int fraction = static_cast<int>(bits & (one - 1));
  double size = std::ldexp(exponent == 0 ? 2 * fraction : one + fraction, exponent - bias - places);
  if (exponent == 2 * bias + 1)
    size = fraction == 0 ? HUGE_VAL : NAN;
  return (bits & 0x8000) != 0 ? -size : size;
}

inline word narrow_bits_of(long double value, const type &format) {
  const int places = fraction_bits(format), bias = exponent_bias(format);
  const word sign = std::signbit(value) ? 0x8000 : 0, infinity = word{2U * bias + 1} << places;
  if (value == 0 || std::isinf(value))
    return sign | (value == 0 ? 0 : infinity);
  const int exponent = std::max(std::ilogb(value), 1 - bias);
  // The leading one carries into the exponent, as does a fraction that rounds up to two.
  const word size = (static_cast<word>(exponent + bias - 1) << places) +
                    static_cast<word>(std::fabs(std::rint(std::ldexp(value, places - exponent))));
  if (size < infinity)
    return sign | size;
  const bool rounds_away = std::fabs(std::rint(std::copysign(0.75L, value))) == 1;
  return sign | (rounds_away ? infinity : infinity - 1);
}

/// Rounds as the host is set to.
template <class Real> word bits_of(Real value, const type &format, bool flushes) {
  word bits = format.mask >> 1; // The one NaN that a GPU makes in the formats below 64 bits.
  if (format.width == 64)
    bits = std::bit_cast<word>(static_cast<double>(value));
  else if (!std::isnan(value))
    bits = format.width == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                              : narrow_bits_of(value, format);
  return flushes ? flush_subnormal(bits, format) : bits;
}

/// What `.sat` does to a floating-point result.
template <class Real> Real clamp_to_unit(Real value) { return value > 0 ? std::min<Real>(value, 1) : 0; }

} // namespace ptx
