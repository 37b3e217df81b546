// What a GPU backend's stream supplies for launches, copies and fills.
#pragma once

#include "backends/gpu_common/replay.hpp"

namespace falx::runtime::gpu {

class stream : public runtime::stream {
public:
  explicit stream(device &owner) : device_(owner) {}

  void launch(const kernel_launch &launch) final;
  void launch_run(std::span<const kernel_launch> run) final;
  void copy(void *to, const void *from, std::size_t bytes) final;
  void fill(void *to, const void *pattern, std::size_t pattern_bytes, std::size_t count) final;
  void record(marker &point) final;

  /// For a kernel's launch: enqueues the call, or adds it to the run that is being collected.
  void add_grid(const grid_call &call) { is_collecting_ ? collected_.add(call) : launch_grid(call); }

  virtual void launch_grid(const grid_call &call) = 0;
  /// Null if the driver cannot make one.
  virtual std::unique_ptr<graph> make_graph(std::span<const grid_call> /*calls*/) { return nullptr; }
  virtual void launch_graph(graph & /*run*/) {}
  virtual void copy_by_driver(void *to, const void *from, std::size_t bytes) = 0;
  /// The same from ordinary memory that is valid only during the call.
  virtual void upload(void *to, const void *from, std::size_t bytes) { copy(to, from, bytes); }
  virtual void record_by_driver(marker &point) = 0;
  /// Sets `count` aligned units of 1, 2 or 4 bytes to `value`.
  virtual void fill_units(void *to, std::uint32_t value, std::size_t unit, std::size_t count) = 0;

  struct staged_closure {
    void *address;
    bool is_pooled; ///< For the backend's own use.
  };

  /// Device memory for a closure that is too large for a parameter.
  virtual staged_closure reserve_closure(std::size_t bytes) = 0;
  /// Frees the memory once the work that is enqueued by now is done.
  virtual void release_closure(const staged_closure &closure) noexcept = 0;

protected:
  /// For a rectangle that the driver refuses.
  void copy_row_by_row(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                       std::size_t row_bytes, std::size_t rows);

private:
  void fill_by_doubling(std::byte *to, const void *pattern, std::size_t pattern_bytes, std::size_t bytes);

  device &device_;
  bool is_collecting_ = false;
  call_list collected_;
  replayer replayer_;
};

/// For a user who offers the driver's default stream of each thread as a queue's.
[[noreturn]] void refuse_stream_per_thread();

} // namespace falx::runtime::gpu
