// A stream is a CUDA stream that does not synchronise with the default one.
#pragma once

#include "backends/cuda/context.hpp"
#include "core/devices/backend.hpp"

namespace falx::runtime::cuda {

class gpu_stream final : public stream {
public:
  gpu_stream(context &owner, bool shared_is_managed);
  /// Over a stream that the user made.
  gpu_stream(context &owner, bool shared_is_managed, CUstream_st *handle)
      : context_(owner), shared_is_managed_(shared_is_managed), handle_(handle) {}

  void launch(const kernel_launch &launch) override;
  void copy(void *to, const void *from, std::size_t bytes) override;
  void copy_rows(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                 std::size_t row_bytes, std::size_t rows) override;
  void fill(void *to, const void *pattern, std::size_t pattern_bytes, std::size_t count) override;
  void prefetch(const void *start, std::size_t bytes) override;
  void record(marker &point) override;
  void wait_for(marker &point) override { wait_for_native(point.native()); }
  void wait_for_native(void *point) override;
  bool idle() override;
  void synchronize() override;
  void *native() override { return handle_; }

private:
  void fill_by_doubling(std::byte *to, const void *pattern, std::size_t pattern_bytes, std::size_t bytes);

  context &context_;
  bool shared_is_managed_;
  CUstream_st *handle_ = nullptr;
};

} // namespace falx::runtime::cuda
