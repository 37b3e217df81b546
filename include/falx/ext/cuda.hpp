// The native types of the cuda backend. They are those of <cuda.h>, which need not be installed.
#pragma once

#include <falx/api/interop.hpp>

// NOLINTBEGIN(readability-identifier-naming)
struct CUctx_st;
struct CUevent_st;
struct CUstream_st;
// NOLINTEND(readability-identifier-naming)

namespace falx::detail {

template <class Native> struct both_ways {
  using input = Native;
  using result = Native;
};

template <> struct native_types<sycl::backend::cuda, sycl::platform> : both_ways<std::vector<int>> {};
template <> struct native_types<sycl::backend::cuda, sycl::device> : both_ways<int> {};
template <> struct native_types<sycl::backend::cuda, sycl::context> : both_ways<CUctx_st *> {};
template <> struct native_types<sycl::backend::cuda, sycl::queue> : both_ways<CUstream_st *> {};
template <> struct native_types<sycl::backend::cuda, sycl::event> : both_ways<CUevent_st *> {};
template <class T, int Dimensions, class Allocator>
struct native_types<sycl::backend::cuda, sycl::buffer<T, Dimensions, Allocator>>
    : both_ways<unsigned long long> {};

} // namespace falx::detail
