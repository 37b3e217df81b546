// A stream is one of HIP's, Falx's own or the user's.
#pragma once

#include "backends/gpu_common/stream.hpp"
#include "backends/hip/context.hpp"

namespace falx::runtime::hip {

class hip_stream final : public gpu::stream {
public:
  hip_stream(gpu::device &device, const context &owner, bool shared_is_managed, ihipStream_t *handle)
      : stream(device), context_(owner), shared_is_managed_(shared_is_managed), handle_(handle) {}

  void launch_grid(const gpu::grid_call &call) override;
  staged_closure reserve_closure(std::size_t bytes) override;
  void release_closure(const staged_closure &closure) noexcept override;
  void copy_by_driver(void *to, const void *from, std::size_t bytes) override;
  void copy_rows(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                 std::size_t row_bytes, std::size_t rows) override;
  void fill_units(void *to, std::uint32_t value, std::size_t unit, std::size_t count) override;
  void prefetch(const void *start, std::size_t bytes) override;
  void record_by_driver(marker &point) override;
  void wait_for(marker &point) override { wait_for_native(point.native()); }
  void wait_for_native(void *point) override;
  bool idle() override { return is_done(context_.call(driver.query_stream, handle_)); }
  void synchronize() override { is_done(context_.call(driver.synchronize_stream, handle_)); }
  void *native() override { return handle_; }

private:
  const context &context_;
  bool shared_is_managed_;
  ihipStream_t *handle_;
};

} // namespace falx::runtime::hip
