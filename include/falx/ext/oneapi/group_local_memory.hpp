// sycl_ext_oneapi_local_memory: local memory that a kernel declares for itself. Each call in the source
// stands for one object, as a `__shared__` declaration does in CUDA.
#pragma once

#include <falx/device/groups/group.hpp>
#include <falx/primitives/call_number.hpp>
#include <falx/primitives/symbol_key.hpp>

#include <new>
#include <utility>

namespace falx::detail {

/// It has no loop, so it folds to a constant as soon as it is inlined.
template <std::size_t... Letter>
FALX_HD std::uint64_t hash_letters(const char *text, std::uint64_t sum,
                                   std::index_sequence<Letter...> /*most*/) {
  ((void(Letter), sum = (sum ^ static_cast<unsigned char>(*text)) * 0x100000001b3, text += *text != 0), ...);
  return sum;
}

/// A number for a place in the source.
template <std::size_t Letters = 192>
FALX_HD std::uint64_t site_key(const char *file, std::uint64_t line, std::uint64_t call) {
  return hash_letters(file, line << 16, std::make_index_sequence<Letters>()) + call;
}

/// A work-group argument that notes where it was passed.
struct group_at_site {
  template <int Dimensions>
  FALX_HD group_at_site(const sycl::group<Dimensions> & /*owner*/, const char *file = __builtin_FILE(),
                        std::uint64_t line = __builtin_LINE(), std::uint64_t call = primitive::call_key())
      : key(site_key(file, line, call)) {}

  std::uint64_t key;
};

/// Wraps `T` so that an array is constructed as anything else is.
template <class T> struct local_object {
  T value;
};

/// Tells apart the objects that a template declares at one place.
template <class T> inline constexpr char type_symbol = 0;

template <class T> FALX_HD local_object<T> *local_object_at([[maybe_unused]] std::uint64_t site) {
  static_assert(std::is_trivially_destructible_v<T>, "nothing destroys an object in local memory");
#ifdef FALX_FLOW_NVCC
  static_assert(sizeof(T) == 0,
                "the nvcc flow has no group_local_memory or work_group_static; use a local_accessor");
  return nullptr;
#else
  const std::uint64_t key = site ^ primitive::symbol_key<type_symbol<T>>();
  return static_cast<local_object<T> *>(primitive::local_static(sizeof(T), alignof(T), key));
#endif
}

} // namespace falx::detail

namespace sycl::ext::oneapi {

template <class T, class... Args, int Call = FALX_CALL_NUMBER(T)>
FALX_HD multi_ptr<T, access::address_space::local_space> group_local_memory(falx::detail::group_at_site g,
                                                                            Args &&...args) {
  auto *object = falx::detail::local_object_at<T>(g.key + Call);
  if (falx::detail::local_linear_id() == 0) {
    if constexpr (std::is_array_v<T> || !std::is_constructible_v<T, Args...>)
      ::new (static_cast<void *>(object)) falx::detail::local_object<T>{{static_cast<Args &&>(args)...}};
    else
      ::new (static_cast<void *>(object)) T(static_cast<Args &&>(args)...);
  }
  falx::primitive::barrier();
  return multi_ptr<T, access::address_space::local_space>(&object->value);
}

template <class T, int Call = FALX_CALL_NUMBER(T)>
FALX_HD multi_ptr<T, access::address_space::local_space>
group_local_memory_for_overwrite(falx::detail::group_at_site g) {
  auto *object = falx::detail::local_object_at<T>(g.key + Call);
  if constexpr (!std::is_trivially_default_constructible_v<T>) {
    if (falx::detail::local_linear_id() == 0)
      ::new (static_cast<void *>(object)) falx::detail::local_object<T>;
    falx::primitive::barrier();
  }
  return multi_ptr<T, access::address_space::local_space>(&object->value);
}

} // namespace sycl::ext::oneapi
