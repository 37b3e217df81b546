// The backends, and the traits through which each names its native types.
#pragma once

#include <falx/abi/runtime/devices.hpp>

#include <iosfwd>

namespace falx::detail {

/// Specialised, with the members `input` and `result`, for each class that a backend has a native type for.
template <sycl::backend Backend, class SyclType> struct native_types {};

/// Whether the backend's native types are more than one handle each. Its `native_types` then convert them,
/// with the members `get` and `make`, and for a host task `get_in`.
template <sycl::backend Backend>
inline constexpr bool converts_own_types =
    Backend == sycl::backend::opencl || Backend == sycl::backend::ext_oneapi_level_zero;

template <class Native> struct both_ways {
  using input = Native;
  using result = Native;
};

} // namespace falx::detail

namespace sycl {

template <class Char, class Traits>
std::basic_ostream<Char, Traits> &operator<<(std::basic_ostream<Char, Traits> &out, backend kind) {
  constexpr const char *names[] = {"cpu", "ext_oneapi_cuda", "opencl", "ext_oneapi_level_zero",
                                   "ext_oneapi_hip"};
  static_assert(sizeof names / sizeof *names == static_cast<int>(backend::ext_oneapi_hip) + 1);
  return out << names[static_cast<int>(kind)];
}

template <backend Backend> class backend_traits {
public:
  template <class T> using input_type = typename falx::detail::native_types<Backend, T>::input;
  template <class T> using return_type = typename falx::detail::native_types<Backend, T>::result;
};

template <backend Backend, class SyclType>
using backend_input_t = typename backend_traits<Backend>::template input_type<SyclType>;
template <backend Backend, class SyclType>
using backend_return_t = typename backend_traits<Backend>::template return_type<SyclType>;

} // namespace sycl
