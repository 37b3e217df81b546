#include "core/memory/usm.hpp"
#include "core/devices/platform.hpp"
#include "core/schedule/queue.hpp"

#include <falx/api/usm_allocator.hpp>

#include <algorithm>

namespace falx::runtime {
namespace {

struct usm_kind {
  sycl::usm::alloc name;
  memory_kind kind;
  sycl::aspect aspect;
  const char *spelling;
};

constexpr usm_kind usm_kinds[] = {
    {sycl::usm::alloc::host, memory_kind::host, sycl::aspect::usm_host_allocations, "host"},
    {sycl::usm::alloc::device, memory_kind::device, sycl::aspect::usm_device_allocations, "device"},
    {sycl::usm::alloc::shared, memory_kind::shared, sycl::aspect::usm_shared_allocations, "shared"},
};

const usm_kind &kind_of(sycl::usm::alloc name) {
  const usm_kind *found = std::ranges::find(usm_kinds, name, &usm_kind::name);
  if (found == std::end(usm_kinds))
    fail(sycl::errc::invalid, "the kind of a USM allocation is host, device or shared");
  return *found;
}

device_state &allocating_device(const usm_kind &kind, device_state &given, const context_state &context) {
  device_state &device = kind.kind == memory_kind::host ? *context.devices.front() : given;
  if (!context.contains(device))
    fail(sycl::errc::invalid, "the allocation's context does not contain its device, '%s'",
         device.specs.name.c_str());
  if (!device.has(kind.aspect))
    fail(sycl::errc::feature_not_supported, "'%s' has no %s USM", device.specs.name.c_str(), kind.spelling);
  return device;
}

void *allocate_checked(std::size_t alignment, std::size_t bytes, device_state &given, context_state &context,
                       sycl::usm::alloc name) {
  const usm_kind &kind = kind_of(name);
  device_state &device = allocating_device(kind, given, context);
  if (bytes == 0 || (alignment & (alignment - 1)) != 0)
    return nullptr;
  return runtime::allocate_usm(device, kind.kind, bytes, alignment, context);
}

allocation find_usm(const void *address, const sycl::context &context) {
  const allocation found = find_allocation(address);
  return found.context == &detail::state_of(context) && address != found.start + found.bytes ? found
                                                                                             : allocation{};
}

} // namespace

void check_usm(sycl::usm::alloc kind, const sycl::device &device, const sycl::context &context) {
  allocating_device(kind_of(kind), detail::state_of(device), detail::state_of(context));
}

} // namespace falx::runtime

namespace sycl {

using falx::detail::state_of;

void *aligned_alloc(std::size_t alignment, std::size_t num_bytes, const device &dev, const context &ctx,
                    usm::alloc kind, const property_list & /*properties*/) {
  return falx::runtime::allocate_checked(alignment, num_bytes, state_of(dev), state_of(ctx), kind);
}

void *aligned_alloc(std::size_t alignment, std::size_t num_bytes, const queue &q, usm::alloc kind,
                    const property_list & /*properties*/) {
  return falx::runtime::allocate_checked(alignment, num_bytes, state_of(q).device, *state_of(q).context,
                                         kind);
}

void free(void *ptr, const context & /*ctx*/) { falx::runtime::free_usm(ptr); }
void free(void *ptr, const queue & /*q*/) { falx::runtime::free_usm(ptr); }

usm::alloc get_pointer_type(const void *ptr, const context &ctx) {
  using falx::runtime::usm_kind;
  const falx::runtime::allocation found = falx::runtime::find_usm(ptr, ctx);
  return found ? std::ranges::find(falx::runtime::usm_kinds, found.kind, &usm_kind::kind)->name
               : usm::alloc::unknown;
}

device get_pointer_device(const void *ptr, const context &ctx) {
  const falx::runtime::allocation found = falx::runtime::find_usm(ptr, ctx);
  if (!found)
    falx::runtime::fail(errc::invalid, "%p is in no USM allocation of this context", ptr);
  return falx::detail::access::make<device>(found.device);
}

} // namespace sycl
