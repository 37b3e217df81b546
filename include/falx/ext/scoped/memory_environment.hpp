// Local memory for a scoped work-group, and private memory for each of its logical items.
#pragma once

#include <falx/ext/scoped/distribute.hpp>

#include <new>

namespace sycl {

template <class T, class Group> class s_private_memory {
public:
  FALX_HD explicit s_private_memory(const Group & /*g*/) {}
  s_private_memory(const s_private_memory &) = delete;
  s_private_memory &operator=(const s_private_memory &) = delete;

  FALX_HD T &operator()(const s_item<Group::dimensions> &item) noexcept {
    const auto &place = falx::detail::access::state(item);
    return values_[falx::primitive::in_image()
                       ? 0
                       : falx::detail::linearize(place.local, place.whole.get_local_range())];
  }

private:
  static_assert(std::is_trivially_destructible_v<T>, "nothing destroys an object in private memory");

  /// Translated code touches only the first, and its compiler drops the rest.
  union {
    T values_[falx::detail::max_group_size];
  };
};

} // namespace sycl

namespace falx::detail {

struct no_initial_value {};

/// Each environment has a function of its own, whose type therefore names its local memory.
template <class... Args> FALX_HD constexpr std::uint64_t environment_key() {
  std::uint64_t hash = 0;
  for (const char letter : __PRETTY_FUNCTION__)
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return hash;
}

template <class T, class Initial> struct local_request {
  Initial initial;
};
template <class T, class Initial> struct private_request {
  Initial initial;
};

template <std::uint64_t Key, class T, class Initial, class Group, class Function>
FALX_HD FALX_INLINE void provide(const Group &g, const local_request<T, Initial> &request,
                                 const Function &use) {
  auto &memory = *static_cast<T *>(primitive::local_block<sizeof(T), alignof(T), Key>());
  if constexpr (!std::is_same_v<Initial, no_initial_value>) {
    using element = std::remove_all_extents_t<T>;
    auto *elements = reinterpret_cast<element *>(&memory);
    sycl::group_barrier(g); // An earlier round of a loop may still be reading.
    for (std::size_t i = g.get_physical_local_linear_id(); i < sizeof(T) / sizeof(element);
         i += g.get_physical_local_linear_range())
      ::new (static_cast<void *>(elements + i)) element(request.initial);
    sycl::group_barrier(g);
  }
  use(memory);
}

template <std::uint64_t Key, class T, class Initial, class Group, class Function>
FALX_HD FALX_INLINE void provide(const Group &g, const private_request<T, Initial> &request,
                                 const Function &use) {
  sycl::s_private_memory<T, Group> memory(g);
  if constexpr (!std::is_same_v<Initial, no_initial_value>)
    sycl::distribute_items(
        g, [&](const auto &item) { ::new (static_cast<void *>(&memory(item))) T(request.initial); });
  use(memory);
}

/// Turns the first of `Requests` requests into memory, which goes to the end of the arguments.
template <std::size_t Requests, std::uint64_t Key, class Group, class First, class... Rest>
FALX_HD FALX_INLINE void provide_all(const Group &g, First &first, Rest &...rest) {
  if constexpr (Requests == 0)
    first(rest...);
  else
    provide<Key>(g, first, [&](auto &memory) __attribute__((always_inline)) {
      provide_all<Requests - 1, Key + 1>(g, rest..., memory);
    });
}

} // namespace falx::detail

namespace sycl {

template <class T> FALX_HD auto require_local_mem() noexcept {
  return falx::detail::local_request<T, falx::detail::no_initial_value>{};
}
template <class T, class Initial> FALX_HD auto require_local_mem(const Initial &x) noexcept {
  return falx::detail::local_request<T, Initial>{x};
}
template <class T> FALX_HD auto require_private_mem() noexcept {
  return falx::detail::private_request<T, falx::detail::no_initial_value>{};
}
template <class T> FALX_HD auto require_private_mem(const T &x) noexcept {
  return falx::detail::private_request<T, T>{x};
}

/// `args` are requests, and then a function that takes a reference for each.
template <int D, class... Args>
FALX_HD FALX_INLINE void memory_environment(const s_group<D> &g, Args &&...args) noexcept {
  constexpr std::uint64_t key = falx::detail::environment_key<Args...>();
  falx::detail::provide_all<sizeof...(Args) - 1, key>(g, args...);
}

template <class T, int D, class Function>
FALX_HD FALX_INLINE void local_memory_environment(const s_group<D> &g, Function &&f) {
  sycl::memory_environment(g, require_local_mem<T>(), f);
}

template <class T, int D, class Function>
FALX_HD FALX_INLINE void private_memory_environment(const s_group<D> &g, Function &&f) noexcept {
  sycl::memory_environment(g, require_private_mem<T>(), f);
}

} // namespace sycl
