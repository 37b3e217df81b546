// Declares buffers and accessors, with their default arguments, for headers that only name them.
#pragma once

#include <falx/device/basics/access_mode.hpp>

#include <type_traits>

namespace falx::detail {

template <class T>
inline constexpr sycl::access_mode default_mode =
    std::is_const_v<T> ? sycl::access_mode::read : sycl::access_mode::read_write;

} // namespace falx::detail

namespace sycl {

template <class T> class buffer_allocator;

template <class T, int Dimensions = 1, class AllocatorT = buffer_allocator<std::remove_const_t<T>>>
class buffer;

template <class DataT, int Dimensions = 1, access_mode AccessMode = falx::detail::default_mode<DataT>,
          target AccessTarget = target::device,
          access::placeholder IsPlaceholder = access::placeholder::false_t>
class accessor;

template <class DataT, int Dimensions = 1, access_mode AccessMode = falx::detail::default_mode<DataT>>
class host_accessor;

template <class DataT, int Dimensions = 1> class local_accessor;

} // namespace sycl
