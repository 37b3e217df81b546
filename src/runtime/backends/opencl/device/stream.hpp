// A stream is a command queue, and a marker is one of its events.
#pragma once

#include "backends/opencl/device/device.hpp"
#include "backends/spirv_common/stream.hpp"

#include <deque>

namespace falx::runtime::opencl {

class opencl_marker final : public marker {
public:
  opencl_marker(opencl_device &device, bool timed) : is_timed(timed), device_(device) {}

  /// It was enqueued between `earliest` and now.
  void stand_for(owned<cl_event> point, std::uint64_t earliest = 0);
  cl_event recorded() const { return event_.get(); }

  bool reached() override;
  void wait() override;
  std::uint64_t time_ns() override;
  void *native() override;

  const bool is_timed;
  std::vector<owned<cl_event>> imported; ///< The user's, if an event was made of them.

private:
  opencl_device &device_;
  owned<cl_event> event_;
  std::uint64_t earliest_ = 0, latest_ = 0;
  std::atomic<std::uint64_t> time_ = 0; ///< Once it has been asked for.
};

class opencl_stream final : public spirv::stream {
public:
  opencl_stream(opencl_device &device, owned<cl_command_queue> queue);

  void enqueue_kernel(const spirv::packed_launch &launch) override;
  void keep(std::shared_ptr<void> what) override;
  void copy_by_driver(void *to, const void *from, std::size_t bytes) override;
  void copy_rows(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                 std::size_t row_bytes, std::size_t rows) override {
    copy_row_by_row(to, to_pitch, from, from_pitch, row_bytes, rows);
  }
  void fill_units(void *to, std::uint32_t value, std::size_t unit, std::size_t count) override;
  void record_by_driver(marker &point) override;
  void wait_for(marker &point) override;
  bool idle() override;
  void synchronize() override;
  void *native() override { return queue_.get(); }
  void expose() override { is_exposed_ = true; }

private:
  /// Makes one of the driver's calls, which gives its event, and sees that the command starts.
  template <class Call> owned<cl_event> enqueue(std::string_view doing, Call call);
  owned<cl_event> enqueue_marker();
  owned<cl_event> last();
  void drop_finished();

  opencl_device &device_;
  const owned<cl_command_queue> queue_;
  const bool is_out_of_order_;
  std::atomic<bool> is_exposed_ = false; ///< The user may have enqueued commands after `last_`.

  std::mutex mutex_;
  owned<cl_event> last_;
  std::deque<std::pair<owned<cl_event>, std::shared_ptr<void>>> kept_;
};

} // namespace falx::runtime::opencl
