#include "backends/gpu_common/stream.hpp"

#include "backends/gpu_common/kernel.hpp"
#include "core/support/settings.hpp"

#include <algorithm>
#include <cstring>

namespace falx::runtime::gpu {
namespace {

/// A source of this size stays in the GPU's cache.
constexpr std::size_t largest_fill_copy = 8 << 20;

/// Whether the pattern is its first `unit` bytes over and over.
bool repeats(const void *pattern, std::size_t bytes, std::size_t unit) {
  return bytes % unit == 0 &&
         std::memcmp(pattern, static_cast<const std::byte *>(pattern) + unit, bytes - unit) == 0;
}

} // namespace

void stream::launch(const kernel_launch &launch) {
  static_cast<kernel &>(launch.loaded).launch(launch, *this);
}

void stream::launch_run(std::span<const kernel_launch> run) {
  // The program has been told that they are all submitted, so one that fails does not stop the others.
  std::exception_ptr failure;
  is_collecting_ = optimisations().batches;
  for_each_group(run, [&](std::span<const kernel_launch> group) {
    try {
      chain *stages = static_cast<kernel &>(group.front().loaded).own_chain();
      if (group.size() == 1 || !stages->launch(group, *this))
        runtime::stream::launch_run(group);
    } catch (...) {
      failure = failure ? failure : std::current_exception();
    }
  });
  is_collecting_ = false;
  replayer_.enqueue(collected_, *this);
  if (failure)
    std::rethrow_exception(failure);
}

void stream::record(marker &point) {
  if (!collected_.empty()) // A launch of the run is being timed.
    replayer_.enqueue(collected_, *this);
  record_by_driver(point);
}

void stream::copy(void *to, const void *from, std::size_t bytes) {
  if (!device_.copier.copy(*this, to, from, bytes))
    copy_by_driver(to, from, bytes);
}

void stream::copy_row_by_row(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                             std::size_t row_bytes, std::size_t rows) {
  for (std::size_t row = 0; row < rows; ++row)
    copy(static_cast<std::byte *>(to) + row * to_pitch,
         static_cast<const std::byte *>(from) + row * from_pitch, row_bytes);
}

void stream::fill(void *to, const void *pattern, std::size_t pattern_bytes, std::size_t count) {
  const std::size_t bytes = pattern_bytes * count;
  for (const std::size_t unit : {1, 2, 4})
    if (repeats(pattern, pattern_bytes, unit) && reinterpret_cast<std::uintptr_t>(to) % unit == 0) {
      std::uint32_t value = 0;
      std::memcpy(&value, pattern, unit);
      return fill_units(to, value, unit, bytes / unit);
    }
  fill_by_doubling(static_cast<std::byte *>(to), pattern, pattern_bytes, bytes);
}

void stream::fill_by_doubling(std::byte *to, const void *pattern, std::size_t pattern_bytes,
                              std::size_t bytes) {
  upload(to, pattern, pattern_bytes);
  std::size_t step = pattern_bytes;
  for (std::size_t done = step; done < bytes; done += step) {
    if (done <= largest_fill_copy)
      step = done;
    copy(to + done, to, std::min(step, bytes - done));
  }
}

void refuse_stream_per_thread() {
  fail(sycl::errc::invalid, "a queue cannot be made over the per-thread default stream, because several "
                            "threads submit its commands; create a stream for it");
}

} // namespace falx::runtime::gpu
