#include "backends/check/shadow.hpp"

#include "backends/cpu_common/aligned_bytes.hpp"

#include <algorithm>
#include <bit>

namespace falx::runtime::check {

std::span<const cell> shadow::covering(std::size_t offset, std::size_t bytes) const {
  if (!cells_ || bytes == 0)
    return {};
  return {cells_.get() + (offset >> shift_), cells_.get() + ((offset + bytes - 1) >> shift_) + 1};
}

void shadow::split_for(std::size_t edges) {
  const int shift = std::min(shift_, std::countr_zero(edges));
  const std::size_t count = (bytes_ >> shift) + 1;
  // Pages of zeros that are never written take no memory.
  decltype(cells_) finer(static_cast<cell *>(std::calloc(count, sizeof(cell))));
  if (!finer)
    cpu::out_of_memory("the checker's record of an allocation", count * sizeof(cell));
  for (std::size_t i = 0; cells_ && i < count; ++i)
    if (const cell &old = cells_[i >> (shift_ - shift)]; old.write.item() != 0 || old.read.item() != 0)
      finer[i] = old;
  cells_ = std::move(finer);
  shift_ = shift;
}

} // namespace falx::runtime::check
