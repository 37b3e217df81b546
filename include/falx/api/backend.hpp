// The backends, and the traits through which each names its native types.
#pragma once

#include <falx/abi/runtime/devices.hpp>

namespace falx::detail {

/// Specialised, with the members `input` and `result`, for each class that a backend has a native type for.
template <sycl::backend Backend, class SyclType> struct native_types {};

} // namespace falx::detail

namespace sycl {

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
