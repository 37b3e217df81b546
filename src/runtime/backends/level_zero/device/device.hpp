// One GPU of a Level Zero driver.
#pragma once

#include "backends/level_zero/driver/clock.hpp"
#include "backends/level_zero/driver/context.hpp"
#include "backends/spirv_common/device.hpp"

#include <falx/abi/runtime/level_zero.hpp>

namespace falx::runtime::level_zero {

class level_zero_device final : public spirv::device {
public:
  level_zero_device(std::shared_ptr<context> shared, ze_device_handle_t handle);

  void *allocate_from_driver(memory_kind wanted, std::size_t bytes) override {
    return home->allocate(id, wanted, bytes);
  }
  void free_to_driver(memory_kind /*kind*/, void *start) noexcept override { home->free(start); }

  std::unique_ptr<runtime::stream> make_stream() override;
  std::unique_ptr<marker> make_marker(bool timed) override;
  std::unique_ptr<spirv::function> build(std::span<const std::uint32_t> module, const char *entry,
                                         const std::string &doing) override;

  hardware_facts describe_hardware() override;
  /// The driver gives access wherever it can, so there is nothing to enable.
  bool can_reach(runtime::device &peer, bool with_atomics) override;

  void *native() override { return id; }
  void *native_context() override { return home->handle(); }
  std::size_t native_bytes(void *start) override;

  /// An address that stands for these handles. Core knows a stream by that.
  level_zero_queue &name_of(const level_zero_queue &handles);
  bool has_made(ze_command_list_handle_t list);

  const std::shared_ptr<context> home;
  const ze_device_handle_t id;
  const std::uint32_t compute_group;
  device_clock clock{id};

private:
  std::mutex naming_;
  std::map<std::pair<ze_command_queue_handle_t, ze_command_list_handle_t>, level_zero_queue> names_;
  std::set<ze_command_list_handle_t> own_lists_;
};

} // namespace falx::runtime::level_zero
