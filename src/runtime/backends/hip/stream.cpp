#include "backends/hip/stream.hpp"

#include "backends/hip/marker.hpp"
#include "backends/hip/module.hpp"

namespace falx::runtime::hip {

void hip_stream::launch_grid(const gpu::grid_call &call) {
  ihipModuleSymbol_t *function = static_cast<const hip_function &>(call.entry).handle;
  const auto &blocks = call.blocks, &block = call.block;
  // One block waits for no other, and is all that a GPU without cooperative launches is given.
  const bool cooperates = call.kernel.is_cooperative && blocks != std::array{1U, 1U, 1U};
  const status result =
      cooperates ? context_.call(driver.launch_cooperative, function, blocks[0], blocks[1], blocks[2],
                                 block[0], block[1], block[2], call.local_bytes, handle_, call.parameters)
                 : context_.call(driver.launch, function, blocks[0], blocks[1], blocks[2], block[0], block[1],
                                 block[2], call.local_bytes, handle_, call.parameters, nullptr);
  if (result != status::success)
    fail_while("launching the kernel " + display_name(call.kernel), result);
}

gpu::stream::staged_closure hip_stream::reserve_closure(std::size_t bytes) {
  void *address = nullptr;
  check(context_.call(driver.allocate_in_stream, &address, bytes, handle_),
        "allocating memory for a large closure");
  return {address, true};
}

void hip_stream::release_closure(const staged_closure &closure) noexcept {
  context_.call(driver.free_in_stream, closure.address, handle_);
}

void hip_stream::copy_by_driver(void *to, const void *from, std::size_t bytes) {
  check(context_.call(driver.copy, to, from, bytes, copy_direction::by_address, handle_), "copying memory");
}

void hip_stream::copy_rows(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                           std::size_t row_bytes, std::size_t rows) {
  const status result = context_.call(driver.copy_rows, to, to_pitch, from, from_pitch, row_bytes, rows,
                                      copy_direction::by_address, handle_);
  if (result == status::invalid_value || result == status::invalid_pitch)
    copy_row_by_row(to, to_pitch, from, from_pitch, row_bytes, rows);
  else
    check(result, "copying rows of memory");
}

void hip_stream::fill_units(void *to, std::uint32_t value, std::size_t unit, std::size_t count) {
  check(unit == 1   ? context_.call(driver.fill_8, to, value, count, handle_)
        : unit == 2 ? context_.call(driver.fill_16, to, value, count, handle_)
                    : context_.call(driver.fill_32, to, static_cast<int>(value), count, handle_),
        "filling memory");
}

void hip_stream::prefetch(const void *start, std::size_t bytes) {
  if (shared_is_managed_) // It is only a hint, so a failure is none of the program's.
    context_.call(driver.prefetch, start, bytes, context_.device(), handle_);
}

void hip_stream::record_by_driver(marker &point) { static_cast<event_marker &>(point).record(handle_); }

void hip_stream::wait_for_native(void *point) {
  check(context_.call(driver.wait_in_stream, handle_, static_cast<ihipEvent_t *>(point), 0),
        "ordering two streams");
}

} // namespace falx::runtime::hip
