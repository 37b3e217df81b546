// Unified shared memory.
#pragma once

#include <falx/abi/runtime/handle.hpp>

#include <cstddef>

namespace sycl::usm {

enum class alloc : char { host, device, shared, unknown };

} // namespace sycl::usm

namespace falx::runtime {

/// Null for no bytes, for an alignment that is not a power of two, and when there is no room.
FALX_EXPORT void *usm_allocate(std::size_t alignment, std::size_t bytes, device_state &device,
                               context_state &context, sycl::usm::alloc kind);
/// Throws what an allocation of this kind would.
FALX_EXPORT void usm_check(sycl::usm::alloc kind, device_state &device, const context_state &context);
/// Throws `errc::invalid` for a pointer that is not the start of a live allocation.
FALX_EXPORT void usm_free(void *start);

FALX_EXPORT sycl::usm::alloc usm_kind_at(const void *address, const context_state &context);
FALX_EXPORT device_state &usm_device_at(const void *address, const context_state &context);

} // namespace falx::runtime
