// `sycl::bit_cast`, which is C++20's.
#pragma once

#include <falx/abi/config.hpp>

#include <type_traits>

namespace sycl {

template <class To, class From>
FALX_HD constexpr std::enable_if_t<
    sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To> && std::is_trivially_copyable_v<From>, To>
bit_cast(const From &from) noexcept {
  return __builtin_bit_cast(To, from);
}

} // namespace sycl
