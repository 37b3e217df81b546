// Arithmetic that rounds up, down or toward zero. Each operation takes the nearest result, finds exactly on
// which side the true one lies, and steps to the neighbour if that is the wrong side.
#pragma once

#include "math.hpp"

namespace falx::cu {

template <sycl::rounding_mode Mode, class Real> struct directed {
  /// `excess` has the sign of the true result less `nearest`. A NaN counts as zero.
  static Real settled(Real nearest, double excess) {
    constexpr Real infinity = std::numeric_limits<Real>::infinity();
    const bool rises = Mode == sycl::rounding_mode::rtp || (Mode == sycl::rounding_mode::rtz && nearest < 0);
    const bool falls = Mode == sycl::rounding_mode::rtn || (Mode == sycl::rounding_mode::rtz && nearest > 0);
    return rises && excess > 0   ? sycl::nextafter(nearest, infinity)
           : falls && excess < 0 ? sycl::nextafter(nearest, -infinity)
                                 : nearest;
  }

  static Real add(Real a, Real b) {
    const Real sum = unfused_add(a, b);
    if (sum == 0 && Mode == sycl::rounding_mode::rtn)
      return -unfused_add(-a, -b);
    return settled(sum, sycl::fabs(a) > sycl::fabs(b) ? unfused_add(b, a - sum) : unfused_add(a, b - sum));
  }

  // These scale their operands to about 1, where a remainder cannot underflow.

  static Real multiply(Real a, Real b) {
    const Real product = unfused_multiply(a, b);
    const scaled x(a), y(b);
    return settled(product, sycl::fma(x.digits, y.digits, -sycl::ldexp(product, -x.exponent - y.exponent)));
  }

  static Real divide(Real a, Real b) {
    const Real quotient = a / b;
    const scaled x(a), y(b);
    return settled(quotient,
                   sycl::fma(-sycl::ldexp(quotient, y.exponent - x.exponent), y.digits, x.digits) * y.digits);
  }

  static Real root(Real a) {
    const Real nearest = sycl::sqrt(a);
    const scaled x(nearest);
    return settled(nearest, sycl::fma(-x.digits, x.digits, sycl::ldexp(a, -2 * x.exponent)));
  }

  /// For floats, whose product is exact in a double.
  static float fused(float a, float b, float c) {
    const double sum = directed<Mode, double>::add(double(a) * b, c);
    return rounded<float, Mode>(sum);
  }

private:
  struct scaled {
    explicit scaled(Real x)
        : exponent(x != 0 && sycl::isfinite(x) ? sycl::ilogb(x) : 0), digits(sycl::ldexp(x, -exponent)) {}

    int exponent;
    Real digits;
  };
};

} // namespace falx::cu
