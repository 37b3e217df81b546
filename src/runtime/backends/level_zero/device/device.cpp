#include "backends/level_zero/device/device.hpp"

#include "backends/level_zero/device/module.hpp"
#include "backends/level_zero/device/stream.hpp"
#include "backends/level_zero/driver/description.hpp"
#include "core/support/threads.hpp"

namespace falx::runtime::level_zero {

level_zero_device::level_zero_device(std::shared_ptr<context> shared, ze_device_handle_t handle)
    : device(sycl::backend::ext_oneapi_level_zero, describe(shared->driver, handle),
             {"FALX_LEVEL_ZERO_VARIANT", "FALX_LEVEL_ZERO_SUB_GROUPS"}),
      home(std::move(shared)), id(handle), compute_group(compute_group_of(handle).value_or(0)) {}

std::unique_ptr<runtime::stream> level_zero_device::make_stream() {
  auto wanted = blank<ze_command_queue_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
  wanted.ordinal = compute_group;
  wanted.mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS;
  const signals_blocked for_new_threads;
  auto *list = create<ze_command_list_handle_t>("creating a queue", ze.CommandListCreateImmediate,
                                                home->handle(), id, &wanted);
  auto made = std::make_unique<level_zero_stream>(*this, level_zero_queue{nullptr, list});
  const std::scoped_lock lock(naming_);
  own_lists_.insert(list);
  return made;
}

std::unique_ptr<marker> level_zero_device::make_marker(bool timed) {
  return std::make_unique<level_zero_marker>(*this, timed);
}

std::unique_ptr<spirv::function> level_zero_device::build(std::span<const std::uint32_t> module,
                                                          const char *entry, const std::string &doing) {
  const shared_module built = build_module(*this, module, doing);
  return std::make_unique<level_zero_function>(*this, make_kernel(*home, built, entry));
}

hardware_facts level_zero_device::describe_hardware() { return hardware_of(id); }

bool level_zero_device::can_reach(runtime::device &peer, bool with_atomics) {
  return reach_between(id, static_cast<level_zero_device &>(peer).id) &
         (with_atomics ? ZE_DEVICE_P2P_PROPERTY_FLAG_ATOMICS : ZE_DEVICE_P2P_PROPERTY_FLAG_ACCESS);
}

std::size_t level_zero_device::native_bytes(void *start) {
  auto found = blank<ze_memory_allocation_properties_t>(ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES);
  ze_device_handle_t owner = nullptr;
  if (ze.MemGetAllocProperties(home->handle(), start, &found, &owner) != ZE_RESULT_SUCCESS ||
      found.type == ZE_MEMORY_TYPE_UNKNOWN || (owner && owner != id))
    return 0;
  void *base = nullptr;
  std::size_t bytes = 0;
  check(ze.MemGetAddressRange(home->handle(), start, &base, &bytes), "asking about an allocation");
  return static_cast<std::byte *>(base) + bytes - static_cast<std::byte *>(start);
}

level_zero_queue &level_zero_device::name_of(const level_zero_queue &handles) {
  const std::scoped_lock lock(naming_);
  return names_.try_emplace({handles.queue, handles.list}, handles).first->second;
}

bool level_zero_device::has_made(ze_command_list_handle_t list) {
  const std::scoped_lock lock(naming_);
  return own_lists_.contains(list);
}

} // namespace falx::runtime::level_zero
