// Unified shared memory: allocation, release and pointer queries.
#pragma once

#include <falx/abi/runtime/usm.hpp>
#include <falx/api/commands/queue.hpp>

#include <cstddef>
#include <cstdint>

namespace sycl {

// Every other way to allocate ends in one of these two. The result is null for no bytes, for an alignment
// that is not a power of two, and when there is no room.

inline void *aligned_alloc(std::size_t alignment, std::size_t num_bytes, const device &dev,
                           const context &ctx, usm::alloc kind, const property_list & /*properties*/ = {}) {
  return falx::runtime::usm_allocate(alignment, num_bytes, falx::detail::state_of(dev),
                                     falx::detail::state_of(ctx), kind);
}
inline void *aligned_alloc(std::size_t alignment, std::size_t num_bytes, const queue &q, usm::alloc kind,
                           const property_list & /*properties*/ = {}) {
  const falx::runtime::queue_state &state = falx::detail::state_of(q);
  return falx::runtime::usm_allocate(alignment, num_bytes, falx::runtime::device_of(state),
                                     falx::runtime::context_of(state), kind);
}

/// Throws `errc::invalid` for a pointer that is not the start of a live allocation.
inline void free(void *ptr, const context & /*ctx*/) { falx::runtime::usm_free(ptr); }
inline void free(void *ptr, const queue & /*q*/) { falx::runtime::usm_free(ptr); }

inline usm::alloc get_pointer_type(const void *ptr, const context &ctx) {
  return falx::runtime::usm_kind_at(ptr, falx::detail::state_of(ctx));
}
inline device get_pointer_device(const void *ptr, const context &ctx) {
  return falx::detail::refer_to<device>(falx::runtime::usm_device_at(ptr, falx::detail::state_of(ctx)));
}

} // namespace sycl

namespace falx::detail {

/// `place` is a queue, or a device and a context. `T` is void for a count of bytes.
template <class T, class... Place>
T *allocate_usm(sycl::usm::alloc kind, std::size_t alignment, std::size_t count, const Place &...place) {
  using element = std::conditional_t<std::is_void_v<T>, char, T>;
  if (count > SIZE_MAX / sizeof(element) || (alignment & (alignment - 1)) != 0)
    return nullptr;
  return static_cast<T *>(sycl::aligned_alloc(alignment < alignof(element) ? alignof(element) : alignment,
                                              count * sizeof(element), place..., kind));
}

template <class T>
T *allocate_usm(sycl::usm::alloc kind, std::size_t alignment, std::size_t count, const sycl::context &ctx) {
  return allocate_usm<T>(kind, alignment, count,
                         refer_to<sycl::device>(**runtime::devices_of(state_of(ctx)).first), ctx);
}

} // namespace falx::detail

namespace sycl {

// Each function exists for bytes and for elements, with and without an alignment.
#define FALX_EXPAND(...) __VA_ARGS__
#define FALX_ALLOCATE(suffix, kind, parameters, ...)                                                         \
  inline void *malloc##suffix(std::size_t num_bytes, FALX_EXPAND parameters, const property_list & = {}) {   \
    return falx::detail::allocate_usm<void>(kind, 0, num_bytes, __VA_ARGS__);                                \
  }                                                                                                          \
  template <class T>                                                                                         \
  T *malloc##suffix(std::size_t count, FALX_EXPAND parameters, const property_list & = {}) {                 \
    return falx::detail::allocate_usm<T>(kind, 0, count, __VA_ARGS__);                                       \
  }                                                                                                          \
  template <class T>                                                                                         \
  T *aligned_alloc##suffix(std::size_t alignment, std::size_t count, FALX_EXPAND parameters,                 \
                           const property_list & = {}) {                                                     \
    return falx::detail::allocate_usm<T>(kind, alignment, count, __VA_ARGS__);                               \
  }
#define FALX_ALLOCATE_KIND(kind, parameters, ...)                                                            \
  FALX_ALLOCATE(_##kind, usm::alloc::kind, parameters, __VA_ARGS__)                                          \
  inline void *aligned_alloc_##kind(std::size_t alignment, std::size_t num_bytes, FALX_EXPAND parameters,    \
                                    const property_list & = {}) {                                            \
    return falx::detail::allocate_usm<void>(usm::alloc::kind, alignment, num_bytes, __VA_ARGS__);            \
  }

FALX_ALLOCATE(, kind, (const device &dev, const context &ctx, usm::alloc kind), dev, ctx)
FALX_ALLOCATE(, kind, (const queue &q, usm::alloc kind), q)
FALX_ALLOCATE_KIND(device, (const device &dev, const context &ctx), dev, ctx)
FALX_ALLOCATE_KIND(device, (const queue &q), q)
FALX_ALLOCATE_KIND(shared, (const device &dev, const context &ctx), dev, ctx)
FALX_ALLOCATE_KIND(shared, (const queue &q), q)
FALX_ALLOCATE_KIND(host, (const context &ctx), ctx)
FALX_ALLOCATE_KIND(host, (const queue &q), q)

#undef FALX_ALLOCATE_KIND
#undef FALX_ALLOCATE
#undef FALX_EXPAND

} // namespace sycl
