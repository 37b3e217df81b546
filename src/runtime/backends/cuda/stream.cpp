#include "backends/cuda/stream.hpp"

#include "backends/cuda/graph.hpp"
#include "backends/cuda/marker.hpp"
#include "backends/cuda/module.hpp"

namespace falx::runtime::cuda {

void cuda_stream::launch_grid(const gpu::grid_call &call) {
  static constexpr early_launch::attribute start_early;
  CUfunc_st *function = static_cast<const cuda_function &>(call.entry).handle;
  const auto &blocks = call.blocks, &block = call.block;
  const status result = context_.run(handle_, [&] {
    if (call.kernel.is_cooperative)
      return driver.launch_cooperative(function, blocks[0], blocks[1], blocks[2], block[0], block[1],
                                       block[2], call.local_bytes, handle_, call.parameters);
    if (!call.starts_early)
      return driver.launch(function, blocks[0], blocks[1], blocks[2], block[0], block[1], block[2],
                           call.local_bytes, handle_, call.parameters, nullptr);
    const early_launch early{{blocks[0], blocks[1], blocks[2]},
                             {block[0], block[1], block[2]},
                             call.local_bytes,
                             handle_,
                             &start_early};
    return driver.launch_early(&early, function, call.parameters, nullptr);
  });
  if (result != status::success)
    fail_while("launching the kernel " + display_name(call.kernel), result);
}

std::unique_ptr<gpu::graph> cuda_stream::make_graph(std::span<const gpu::grid_call> calls) {
  return cuda_graph::make(context_, calls);
}

void cuda_stream::launch_graph(gpu::graph &run) {
  CUgraphExec_st *graph = static_cast<cuda_graph &>(run).handle();
  check(context_.run(handle_, [&] { return driver.launch_graph(graph, handle_); }),
        "launching several kernels");
}

gpu::stream::staged_closure cuda_stream::reserve_closure(std::size_t bytes) {
  const context::scope current(context_);
  void *address = nullptr;
  const status pooled = driver.allocate_in_stream(&address, bytes, handle_);
  const bool has_pools = pooled != status::not_supported; // Some virtual GPUs have none.
  check(has_pools ? pooled : driver.allocate_device(&address, bytes),
        "allocating memory for a large closure");
  return {address, has_pools};
}

void cuda_stream::release_closure(const staged_closure &closure) noexcept {
  const context::scope current(context_);
  if (closure.is_pooled)
    driver.free_in_stream(closure.address, handle_);
  else if (driver.synchronize_stream(handle_) == status::success)
    driver.free_device(closure.address);
}

void cuda_stream::copy_by_driver(void *to, const void *from, std::size_t bytes) {
  check(context_.run(handle_, [&] { return driver.copy(to, from, bytes, handle_); }), "copying memory");
}

void cuda_stream::copy_rows(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                            std::size_t row_bytes, std::size_t rows) {
  const copy_2d rectangle{
      {.address = from, .pitch = from_pitch}, {.address = to, .pitch = to_pitch}, row_bytes, rows};
  const status result = context_.run(handle_, [&] { return driver.copy_rows(&rectangle, handle_); });
  if (result != status::invalid_value)
    return check(result, "copying rows of memory");
  // The driver refuses a pitch of 2 GiB, and within a device may refuse any that it has not chosen itself.
  copy_row_by_row(to, to_pitch, from, from_pitch, row_bytes, rows);
}

void cuda_stream::fill_units(void *to, std::uint32_t value, std::size_t unit, std::size_t count) {
  const auto enqueue = [&] {
    return unit == 1   ? driver.fill_8(to, value, count, handle_)
           : unit == 2 ? driver.fill_16(to, value, count, handle_)
                       : driver.fill_32(to, value, count, handle_);
  };
  check(context_.run(handle_, enqueue), "filling memory");
}

void cuda_stream::prefetch(const void *start, std::size_t bytes) {
  // It is only a hint, which some systems cannot follow, so a failure is none of the program's.
  if (shared_is_managed_)
    context_.run(handle_, [&] { return driver.prefetch(start, bytes, context_.device(), handle_); });
}

void cuda_stream::record_by_driver(marker &point) { static_cast<event_marker &>(point).record(handle_); }

void cuda_stream::wait_for_native(void *point) {
  check(context_.run(handle_,
                     [&] { return driver.wait_in_stream(handle_, static_cast<CUevent_st *>(point), 0); }),
        "ordering two streams");
}

bool cuda_stream::idle() {
  return is_done(context_.run(handle_, [&] { return driver.query_stream(handle_); }), "running a command");
}

void cuda_stream::synchronize() {
  is_done(context_.run(handle_, [&] { return driver.synchronize_stream(handle_); }), "running a command");
}

} // namespace falx::runtime::cuda
