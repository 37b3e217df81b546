// What the streams of OpenCL and Level Zero do alike. abi/targets/spirv.hpp is the other side of a launch.
#pragma once

#include "backends/gpu_common/stream.hpp"
#include "backends/spirv_common/device.hpp"

namespace falx::runtime::spirv {

/// One launch, as the drivers take it.
struct packed_launch {
  const gpu::grid_call &call;
  std::array<std::uint32_t, abi::axes> block;
  std::span<const std::byte> parameter; ///< The first.
  const void *staged;                   ///< If set, the device's copy of that, to be passed in its place.
  std::size_t local_bytes;              ///< The second parameter. It is never zero.
};

class stream : public gpu::stream {
public:
  explicit stream(device &owner) : gpu::stream(owner), owner_(owner) {}

  /// The caller holds the function's mutex.
  virtual void enqueue_kernel(const packed_launch &launch) = 0;
  /// Keeps `what` until the work that is enqueued by now is done.
  virtual void keep(std::shared_ptr<void> what) = 0;

  void launch_grid(const gpu::grid_call &call) final;
  void upload(void *to, const void *from, std::size_t bytes) final;
  staged_closure reserve_closure(std::size_t bytes) final;
  void release_closure(const staged_closure &closure) noexcept final;

protected:
  /// Neither driver can be asked about the commands that the user has enqueued. So `idle` puts a marker after
  /// them, and even an idle device takes a moment to pass that.
  static constexpr std::uint64_t probe_patience_ns = 5'000'000;

private:
  /// Returns whether the parameter is passed by value.
  bool pack_parameter(const gpu::grid_call &call);

  device &owner_;
  std::vector<std::byte> parameter_;
};

} // namespace falx::runtime::spirv
