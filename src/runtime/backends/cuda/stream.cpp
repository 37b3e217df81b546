#include "backends/cuda/stream.hpp"

#include "backends/cuda/kernel.hpp"
#include "backends/cuda/marker.hpp"

#include <algorithm>
#include <cstring>

namespace falx::runtime::cuda {
namespace {

/// A source of this size stays in the GPU's cache.
constexpr std::size_t largest_fill_copy = 8 << 20;

/// Whether the pattern is its first `unit` bytes over and over.
bool repeats(const void *pattern, std::size_t bytes, std::size_t unit) {
  return bytes % unit == 0 &&
         std::memcmp(pattern, static_cast<const std::byte *>(pattern) + unit, bytes - unit) == 0;
}

} // namespace

gpu_stream::gpu_stream(context &owner, bool shared_is_managed)
    : context_(owner), shared_is_managed_(shared_is_managed) {
  const context::scope current(context_);
  check(driver.create_stream(&handle_, stream_non_blocking), "creating a stream");
}

void gpu_stream::launch(const kernel_launch &launch) {
  static_cast<gpu_kernel &>(launch.loaded).launch(launch, handle_);
}

void gpu_stream::copy(void *to, const void *from, std::size_t bytes) {
  check(context_.run(handle_, [&] { return driver.copy(to, from, bytes, handle_); }), "copying memory");
}

void gpu_stream::copy_rows(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                           std::size_t row_bytes, std::size_t rows) {
  const copy_2d rectangle{
      {.address = from, .pitch = from_pitch}, {.address = to, .pitch = to_pitch}, row_bytes, rows};
  const status result = context_.run(handle_, [&] { return driver.copy_rows(&rectangle, handle_); });
  if (result != status::invalid_value)
    return check(result, "copying rows of memory");
  // The driver refuses a pitch of 2 GiB, and within a device may refuse any that it has not chosen itself.
  for (std::size_t row = 0; row < rows; ++row)
    copy(static_cast<std::byte *>(to) + row * to_pitch,
         static_cast<const std::byte *>(from) + row * from_pitch, row_bytes);
}

void gpu_stream::fill(void *to, const void *pattern, std::size_t pattern_bytes, std::size_t count) {
  const std::size_t bytes = pattern_bytes * count;
  const auto fill_with = [&]<class Unit>(status (*set)(void *, Unit, std::size_t, CUstream_st *)) {
    if (!repeats(pattern, pattern_bytes, sizeof(Unit)) ||
        reinterpret_cast<std::uintptr_t>(to) % sizeof(Unit) != 0)
      return false;
    Unit value = 0;
    std::memcpy(&value, pattern, sizeof value);
    check(context_.run(handle_, [&] { return set(to, value, bytes / sizeof value, handle_); }),
          "filling memory");
    return true;
  };
  if (!fill_with(driver.fill_8) && !fill_with(driver.fill_16) && !fill_with(driver.fill_32))
    fill_by_doubling(static_cast<std::byte *>(to), pattern, pattern_bytes, bytes);
}

void gpu_stream::fill_by_doubling(std::byte *to, const void *pattern, std::size_t pattern_bytes,
                                  std::size_t bytes) {
  copy(to, pattern, pattern_bytes); // The driver has read pageable memory by the time that it returns.
  std::size_t step = pattern_bytes;
  for (std::size_t done = step; done < bytes; done += step) {
    if (done <= largest_fill_copy)
      step = done;
    copy(to + done, to, std::min(step, bytes - done));
  }
}

void gpu_stream::prefetch(const void *start, std::size_t bytes) {
  // It is only a hint, which some systems cannot follow, so a failure is none of the program's.
  if (shared_is_managed_)
    context_.run(handle_, [&] { return driver.prefetch(start, bytes, context_.device(), handle_); });
}

void gpu_stream::record(marker &point) { static_cast<event_marker &>(point).record(handle_); }

void gpu_stream::wait_for_native(void *point) {
  check(context_.run(handle_,
                     [&] { return driver.wait_in_stream(handle_, static_cast<CUevent_st *>(point), 0); }),
        "ordering two streams");
}

bool gpu_stream::idle() {
  return is_done(context_.run(handle_, [&] { return driver.query_stream(handle_); }), "running a command");
}

void gpu_stream::synchronize() {
  is_done(context_.run(handle_, [&] { return driver.synchronize_stream(handle_); }), "running a command");
}

} // namespace falx::runtime::cuda
