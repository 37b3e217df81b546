// One device of an OpenCL driver.
#pragma once

#include "backends/opencl/driver/context.hpp"
#include "backends/spirv_common/device.hpp"

namespace falx::runtime::opencl {

/// What the device lacks that Falx needs, as a phrase that follows its name, or "".
std::string shortcoming_of(cl_device_id device);

class opencl_device final : public spirv::device {
public:
  opencl_device(std::shared_ptr<context> shared, cl_device_id handle);

  void *allocate_from_driver(memory_kind kind, std::size_t bytes) override {
    return home->allocate(id, kind, bytes);
  }
  void free_to_driver(memory_kind /*kind*/, void *start) noexcept override { home->free(start); }

  std::unique_ptr<runtime::stream> make_stream() override;
  std::unique_ptr<marker> make_marker(bool timed) override;
  std::unique_ptr<spirv::function> build(std::span<const std::uint32_t> module, const char *entry,
                                         const std::string &doing) override;

  void *enter() override;
  void leave(void *previous) noexcept override;
  void *native() override { return id; }
  void *native_context() override { return home->handle(); }
  bool owns_context(void *native) override { return home->is(static_cast<cl_context>(native)); }
  std::unique_ptr<runtime::stream> adopt_stream(void *native) override;

  /// A buffer over these bytes of the device. It lives until this thread's host task or native command ends.
  cl_mem lend_buffer(void *start, std::size_t bytes);
  /// When, on the host's clock, the device's showed `ticks`. It showed `queued` between `earliest` and
  /// `latest`.
  std::uint64_t host_time(std::uint64_t ticks, std::uint64_t queued, std::uint64_t earliest,
                          std::uint64_t latest);

  const std::shared_ptr<context> home;
  const cl_device_id id;

private:
  std::atomic<std::int64_t> clock_offset_ = INT64_MIN;
};

} // namespace falx::runtime::opencl
