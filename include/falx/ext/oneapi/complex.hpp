// sycl_ext_oneapi_complex: a complex number that may also be of `half`. It computes as `std::complex` does,
// and for `half` in `float`.
#pragma once

#include <falx/api/launch/stream.hpp>
#include <falx/device/builtins/all.hpp>

#include <complex>

#ifndef SYCL_EXT_ONEAPI_COMPLEX // DPC++ has programs define it, to ask for the extension.
#define SYCL_EXT_ONEAPI_COMPLEX 1
#endif

namespace falx::detail {
template <class T> using standard_complex = std::complex<std::conditional_t<sizeof(T) == 8, double, float>>;
} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

template <class T> class complex {
  static_assert(std::is_same_v<T, half> || std::is_same_v<T, float> || std::is_same_v<T, double>,
                "the parts of a complex number are half, float or double");
  using standard = falx::detail::standard_complex<T>;

public:
  using value_type = T;

  constexpr complex(T re = T(), T im = T()) : real_(re), imag_(im) {}
  template <class X> constexpr complex(const complex<X> &z) : real_(z.real()), imag_(z.imag()) {}
  template <class X> constexpr complex(const std::complex<X> &z) : real_(z.real()), imag_(z.imag()) {}
  template <class X> constexpr operator std::complex<X>() const { return {X(real_), X(imag_)}; }

  constexpr T real() const { return real_; }
  constexpr T imag() const { return imag_; }
  void real(T value) { real_ = value; }
  void imag(T value) { imag_ = value; }

#define FALX_COMPLEX_OPERATOR(op)                                                                            \
  friend complex operator op(const complex &z, const complex &w) { return z.wide() op w.wide(); }            \
  friend complex operator op(const complex &z, T y) { return z op complex(y); }                              \
  friend complex operator op(T x, const complex &w) { return complex(x) op w; }                              \
  friend complex &operator op## = (complex & z, T y) { return z = z op y; }                                  \
  template <class X> friend complex &operator op## = (complex & z, const complex<X> &w) {                    \
    return z = z op complex(w);                                                                              \
  }
  FALX_COMPLEX_OPERATOR(+)
  FALX_COMPLEX_OPERATOR(-)
  FALX_COMPLEX_OPERATOR(*)
  FALX_COMPLEX_OPERATOR(/)
#undef FALX_COMPLEX_OPERATOR

  friend complex operator+(const complex &z) { return z; }
  friend complex operator-(const complex &z) { return {-z.real_, -z.imag_}; }
  friend constexpr bool operator==(const complex &z, const complex &w) {
    return z.real_ == w.real_ && z.imag_ == w.imag_;
  }
  friend constexpr bool operator==(const complex &z, T y) { return z == complex(y); }
  friend constexpr bool operator==(T x, const complex &w) { return complex(x) == w; }
  friend constexpr bool operator!=(const complex &z, const complex &w) { return !(z == w); }
  friend constexpr bool operator!=(const complex &z, T y) { return !(z == y); }
  friend constexpr bool operator!=(T x, const complex &w) { return !(x == w); }

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &in, complex &z) {
    if (standard read; in >> read)
      z = read;
    return in;
  }
  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits> &operator<<(std::basic_ostream<Char, Traits> &out,
                                                      const complex &z) {
    return out << z.wide();
  }
  friend const stream &operator<<(const stream &out, const complex &z) {
    return out << '(' << z.real_ << ',' << z.imag_ << ')';
  }

private:
  standard wide() const { return {real_, imag_}; }

  T real_, imag_;
};

#define FALX_COMPLEX_FUNCTION(Result, name)                                                                  \
  template <class T> Result name(const complex<T> &z) {                                                      \
    return std::name(falx::detail::standard_complex<T>(z.real(), z.imag()));                                 \
  }                                                                                                          \
  template <class T, std::size_t N> marray<Result, N> name(const marray<complex<T>, N> &z) {                 \
    marray<Result, N> result;                                                                                \
    for (std::size_t i = 0; i < N; ++i)                                                                      \
      result[i] = experimental::name(z[i]);                                                                  \
    return result;                                                                                           \
  }
#define FALX_COMPLEX_FUNCTIONS(Result, first, second, third)                                                 \
  FALX_COMPLEX_FUNCTION(Result, first)                                                                       \
  FALX_COMPLEX_FUNCTION(Result, second) FALX_COMPLEX_FUNCTION(Result, third)
FALX_COMPLEX_FUNCTION(T, real)
FALX_COMPLEX_FUNCTION(T, imag)
FALX_COMPLEX_FUNCTIONS(T, abs, arg, norm)
FALX_COMPLEX_FUNCTIONS(complex<T>, conj, proj, sqrt)
FALX_COMPLEX_FUNCTIONS(complex<T>, exp, log, log10)
FALX_COMPLEX_FUNCTIONS(complex<T>, sin, cos, tan)
FALX_COMPLEX_FUNCTIONS(complex<T>, asin, acos, atan)
FALX_COMPLEX_FUNCTIONS(complex<T>, sinh, cosh, tanh)
FALX_COMPLEX_FUNCTIONS(complex<T>, asinh, acosh, atanh)
#undef FALX_COMPLEX_FUNCTIONS
#undef FALX_COMPLEX_FUNCTION

template <class T> complex<T> polar(const T &rho, const T &theta = T()) {
  return {rho * sycl::cos(theta), rho * sycl::sin(theta)};
}

template <class T> complex<T> pow(const complex<T> &x, const complex<T> &y) {
  using standard = falx::detail::standard_complex<T>;
  return std::pow(standard(x.real(), x.imag()), standard(y.real(), y.imag()));
}
template <class T> complex<T> pow(const complex<T> &x, const typename complex<T>::value_type &y) {
  return experimental::pow(x, complex<T>(y));
}
template <class T> complex<T> pow(const typename complex<T>::value_type &x, const complex<T> &y) {
  return experimental::pow(complex<T>(x), y);
}

} // namespace sycl::ext::oneapi::experimental
