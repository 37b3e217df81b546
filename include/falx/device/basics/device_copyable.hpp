// `sycl::is_device_copyable`: which types may be copied as bytes.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace sycl {
template <class T> struct is_device_copyable;
} // namespace sycl

namespace falx::detail {

template <class... T> using all_copyable = std::bool_constant<(sycl::is_device_copyable<T>::value && ...)>;

// These are not specialisations of the public trait, so that they cannot clash with a user's.
template <class T> struct copyable : std::bool_constant<std::is_trivially_copyable_v<T>> {};
template <class T> struct copyable<std::array<T, 0>> : std::true_type {};
template <class T, std::size_t N> struct copyable<std::array<T, N>> : all_copyable<T> {};
template <class T, std::size_t N> struct copyable<T[N]> : all_copyable<T> {};
template <class T> struct copyable<std::optional<T>> : all_copyable<T> {};
template <class T, class U> struct copyable<std::pair<T, U>> : all_copyable<T, U> {};
template <class... T> struct copyable<std::tuple<T...>> : all_copyable<T...> {};
template <class... T> struct copyable<std::variant<T...>> : all_copyable<T...> {};

} // namespace falx::detail

namespace sycl {

template <class T>
struct is_device_copyable
    : std::conditional_t<std::is_same_v<T, std::remove_cv_t<T>>, falx::detail::copyable<std::remove_cv_t<T>>,
                         is_device_copyable<std::remove_cv_t<T>>>::type {};

template <class T> inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

} // namespace sycl
