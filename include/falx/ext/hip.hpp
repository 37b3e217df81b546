// The native types of the hip backend. They are those of <hip/hip_runtime_api.h>, which need not be
// installed.
#pragma once

#include <falx/api/interop.hpp>

// NOLINTBEGIN(readability-identifier-naming)
struct ihipCtx_t;
struct ihipEvent_t;
struct ihipStream_t;
// NOLINTEND(readability-identifier-naming)

namespace falx::detail {

inline constexpr sycl::backend hip = sycl::backend::ext_oneapi_hip;

template <> struct native_types<hip, sycl::platform> : both_ways<std::vector<int>> {};
template <> struct native_types<hip, sycl::device> : both_ways<int> {};
template <> struct native_types<hip, sycl::context> : both_ways<ihipCtx_t *> {};
template <> struct native_types<hip, sycl::queue> : both_ways<ihipStream_t *> {};
template <> struct native_types<hip, sycl::event> : both_ways<ihipEvent_t *> {};
template <class T, int Dimensions, class Allocator>
struct native_types<hip, sycl::buffer<T, Dimensions, Allocator>> : both_ways<void *> {};

} // namespace falx::detail
