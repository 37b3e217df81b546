// A stream is an immediate command list, and a marker is the event of one of its commands.
//
// Level Zero runs the commands of a list in any order. So each of Falx's signals an event, and waits for that
// of the one before. The user's commands are in no such chain: once the user has the list, barriers stand
// around each of Falx's.
#pragma once

#include "backends/level_zero/device/device.hpp"
#include "backends/spirv_common/stream.hpp"

namespace falx::runtime::level_zero {

class level_zero_stream final : public spirv::stream {
public:
  level_zero_stream(level_zero_device &device, const level_zero_queue &handles)
      : stream(device), device_(device), handles_(device.name_of(handles)) {}

  void enqueue_kernel(const spirv::packed_launch &launch) override;
  void keep(std::shared_ptr<void> what) override;
  void copy_by_driver(void *to, const void *from, std::size_t bytes) override;
  void copy_rows(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                 std::size_t row_bytes, std::size_t rows) override;
  void fill_units(void *to, std::uint32_t value, std::size_t unit, std::size_t count) override;
  void prefetch(const void *start, std::size_t bytes) override;
  void record_by_driver(marker &point) override;
  void wait_for(marker &point) override;
  void wait_for_native(void *point) override;
  bool idle() override;
  void synchronize() override;
  void expose() override;
  void *native() override { return &handles_; }

  /// The kernel has its arguments and the size of its groups.
  ze_result_t launch_prepared(ze_kernel_handle_t kernel, const ze_group_count_t &groups);
  /// Whether the event, which is null or of this stream, is signalled within that time.
  bool await(const shared_event &event, std::uint64_t timeout_ns);

private:
  struct pending_command {
    shared_event done;
    shared_event after; ///< Null if the command before was known to be done.
    std::vector<std::shared_ptr<void>> kept;
  };

  /// Calls `append` with a list and the last three arguments of any command, and sees that this starts.
  template <class Append> ze_result_t enqueue(Append append);
  /// The same with a barrier after all commands, the user's too.
  shared_event enqueue_barrier();
  /// Needs the mutex. Has `fill` append to a list whose commands then run, and notes the command.
  template <class Fill> ze_result_t submit(Fill fill);
  shared_event last();
  /// Needs the mutex.
  void retire_finished();

  level_zero_device &device_;
  level_zero_queue &handles_;
  std::atomic<bool> is_exposed_ = false;

  std::mutex mutex_; ///< It also guards the list.
  std::deque<pending_command> pending_;
};

class level_zero_marker final : public marker {
public:
  level_zero_marker(level_zero_device &device, bool timed) : device_(device), is_timed_(timed) {}

  bool reached() override { return !source_ || source_->await(event_, 0); }
  void wait() override;
  std::uint64_t time_ns() override { return device_.clock.time_ns(reading_, *event_->ticks); }
  void *native() override;

private:
  friend class level_zero_stream;

  level_zero_device &device_;
  const bool is_timed_;
  level_zero_stream *source_ = nullptr;
  shared_event event_;     ///< Null if the stream was idle.
  shared_event signalled_; ///< What the user then gets.
  device_clock::reading reading_;
};

} // namespace falx::runtime::level_zero
