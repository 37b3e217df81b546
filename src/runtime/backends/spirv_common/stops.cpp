#include "backends/spirv_common/stops.hpp"

#include "core/schedule/stops.hpp"

#include <algorithm>

namespace falx::runtime::spirv {

std::uint64_t *stop_mirror::stand_in_for(const std::uint64_t *cell) {
  const std::span all = stop_cells();
  const std::scoped_lock lock(mutex_);
  if (!cells_) {
    const std::size_t count = all.size() + flag_count;
    auto *made =
        static_cast<std::uint64_t *>(device_.allocate_from_driver(memory_kind::host, count * sizeof *cell));
    if (!made)
      fail(sycl::errc::memory_allocation, "no room for the memory in which kernels report that they stopped");
    std::fill_n(made, count, 0);
    cells_ = made;
  }
  return cells_ + *given_out_.insert(cell - all.data()).first;
}

std::pair<std::uint64_t *, std::uint64_t> stop_mirror::next_flag() {
  const std::uint64_t launch = ++launches_;
  return {cells_ + stop_cells().size() + launch % flag_count, launch};
}

void stop_mirror::collect() {
  if (!cells_) [[likely]]
    return;
  const std::scoped_lock lock(mutex_);
  for (const std::size_t index : given_out_)
    if (const std::atomic_ref cell(cells_[index]); cell.load() != 0)
      std::atomic_ref(stop_cells()[index]).store(cell.exchange(0));
}

} // namespace falx::runtime::spirv
