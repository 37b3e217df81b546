// A stream is one of CUDA's, Falx's own or the user's.
#pragma once

#include "backends/cuda/context.hpp"
#include "backends/gpu_common/stream.hpp"

namespace falx::runtime::cuda {

class cuda_stream final : public gpu::stream {
public:
  cuda_stream(gpu::device &device, context &owner, bool shared_is_managed, CUstream_st *handle)
      : stream(device), context_(owner), shared_is_managed_(shared_is_managed), handle_(handle) {}

  void launch_grid(const gpu::grid_call &call) override;
  std::unique_ptr<gpu::graph> make_graph(std::span<const gpu::grid_call> calls) override;
  void launch_graph(gpu::graph &run) override;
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
  bool idle() override;
  void synchronize() override;
  void *native() override { return handle_; }

private:
  context &context_;
  bool shared_is_managed_;
  CUstream_st *handle_ = nullptr;
};

} // namespace falx::runtime::cuda
