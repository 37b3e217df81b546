// The native types of the Level Zero backend, as its own header declares them. A library that
// chooses its backend at run time, such as oneDNN, names them whichever devices there are.
#pragma once

#include <falx/api/interop.hpp>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
struct _ze_context_handle_t;
struct _ze_device_handle_t;
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

namespace falx::detail {

template <class Native> struct level_zero_handle : both_ways<Native> {
  template <class Object> static Native get(const Object &object) {
    return static_cast<Native>(runtime::native_of(sycl::backend::ext_oneapi_level_zero, state_of(object)));
  }
};

template <>
struct native_types<sycl::backend::ext_oneapi_level_zero, sycl::device>
    : level_zero_handle<_ze_device_handle_t *> {};
template <>
struct native_types<sycl::backend::ext_oneapi_level_zero, sycl::context>
    : level_zero_handle<_ze_context_handle_t *> {};

} // namespace falx::detail
