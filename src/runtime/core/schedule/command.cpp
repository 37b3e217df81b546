// Turns actions into the few operations that a stream has.
#include "core/schedule/command.hpp"

#include "backends/check/hooks.hpp"
#include "core/devices/platform.hpp"
#include "core/process/trace.hpp"

#include <falx/api/interop_handle.hpp>

#include <algorithm>

namespace falx::runtime {
namespace {

std::byte *row_start(const region &area, std::size_t slice, std::size_t row = 0) {
  return static_cast<std::byte *>(area.start) + slice * area.slice_pitch + row * area.row_pitch;
}

/// The same bytes in as few rows and slices as can hold them.
region flattened(region area) {
  const auto slices_become_rows = [&] {
    if (area.rows == 1)
      area = {area.start, area.row_bytes, area.slices, area.slice_pitch};
  };
  slices_become_rows();
  if (area.slices > 1 && area.slice_pitch == area.rows * area.row_pitch)
    area = {area.start, area.row_bytes, area.rows * area.slices, area.row_pitch};
  if (area.row_pitch == area.row_bytes)
    area.row_bytes *= std::exchange(area.rows, 1);
  slices_become_rows();
  return area;
}

/// Contiguous bytes from `start`, cut into the rows and slices of `model`.
region shaped_like(const region &model, void *start) {
  return {start, model.row_bytes, model.rows, model.row_bytes, model.slices, model.row_bytes * model.rows};
}

/// One copy for each stretch that is contiguous on both sides.
void copy_stretches(stream &target, const region &to, const region &from) {
  const auto place = [](const region &area, std::size_t offset) {
    const std::size_t row = offset / area.row_bytes;
    return row_start(area, row / area.rows, row % area.rows) + offset % area.row_bytes;
  };
  for (std::size_t done = 0; done < from.bytes();) {
    const std::size_t length =
        std::min(to.row_bytes - done % to.row_bytes, from.row_bytes - done % from.row_bytes);
    target.copy(place(to, done), place(from, done), length);
    done += length;
  }
}

void enqueue(const copy_action &copy, command & /*work*/, stream &target) {
  region to = flattened(copy.to);
  region from = flattened(copy.from);
  if (to.rows == 1 && from.rows == 1)
    return target.copy(to.start, from.start, from.row_bytes);
  if (to.rows == 1)
    to = shaped_like(from, to.start);
  else if (from.rows == 1 && from.bytes() == to.bytes())
    from = shaped_like(to, from.start);
  if (to.row_bytes != from.row_bytes || to.rows != from.rows)
    return copy_stretches(target, to, from);
  for (std::size_t slice = 0; slice < from.slices; ++slice)
    target.copy_rows(row_start(to, slice), to.row_pitch, row_start(from, slice), from.row_pitch,
                     from.row_bytes, from.rows);
}

/// Fills one row and copies it, doubling, so that the calls are few however many rows there are.
void enqueue(const fill_action &fill, command &work, stream &target) {
  const region to = flattened(fill.to);
  const auto copy_first_rows = [&](std::byte *where, std::size_t rows) {
    target.copy_rows(where, to.row_pitch, to.start, to.row_pitch, to.row_bytes, rows);
  };
  target.fill(to.start, work.payload.data(), work.payload.size(), to.row_bytes / work.payload.size());
  for (std::size_t done = 1; done < to.rows; done *= 2)
    copy_first_rows(row_start(to, 0, done), std::min(done, to.rows - done));
  for (std::size_t slice = 1; slice < to.slices; ++slice)
    copy_first_rows(row_start(to, slice), to.rows);
}

void enqueue(const launch_action &launch, command & /*work*/, stream &target) {
  target.launch({*launch.kernel, *launch.loaded, launch.closure, launch.shape});
}

void enqueue(const prefetch_action &prefetch, command & /*work*/, stream &target) {
  target.prefetch(prefetch.start, prefetch.bytes);
}

void enqueue(const function_action &native, command &work, stream & /*target*/) {
  work.line->owner().backend->activate();
  native.function->run(detail::access::make<sycl::interop_handle>(&work));
}

void enqueue(no_action /*nothing*/, command & /*work*/, stream & /*target*/) {}

} // namespace

void enqueue_action(command &work, stream &target) {
  const annotation range(work);
  if (check::active)
    check::note_start(*work.event, false);
  std::visit([&](const auto &what) { enqueue(what, work, target); }, work.what);
}

} // namespace falx::runtime
