// Remembers who last wrote and read each part of some memory.
#pragma once

#include "backends/check/report.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>

namespace falx::runtime::check {

/// Numbers the work-items of all launches in turn, from 1. A copy or a fill counts as one item.
using item_serial = std::uint64_t;

enum class atomicity : std::uint64_t { none, within_group, full };

/// One access. All zeros stand for none.
class __attribute__((packed, aligned(4))) stamp {
public:
  stamp(item_serial item, line_id line, atomicity atomic, std::uint32_t tick)
      : word_((item << line_id_bits | line) << 2 | static_cast<std::uint64_t>(atomic)), tick_(tick) {}

  item_serial item() const { return word_ >> (line_id_bits + 2); }
  line_id line() const { return (word_ >> 2) % (1U << line_id_bits); }
  atomicity atomic() const { return static_cast<atomicity>(word_ % 4); }
  /// How often items of the launch had synchronised before.
  std::uint32_t tick() const { return tick_; }

private:
  std::uint64_t word_;
  std::uint32_t tick_;
};

struct cell {
  stamp write;
  stamp read; ///< Of several that nothing orders, the earliest.
};

/// A cell covers 8 bytes until an access splits one. Then all are halved, so that each stays exact.
class shadow {
public:
  explicit shadow(std::size_t bytes) : bytes_(bytes) {}

  bool splits_cells(std::size_t offset, std::size_t bytes) const {
    return ((offset | bytes) & ((std::size_t{1} << shift_) - 1)) != 0;
  }

  /// The cells of exactly these bytes, which lie within the memory.
  std::span<cell> cells(std::size_t offset, std::size_t bytes) {
    if (!cells_ || splits_cells(offset, bytes))
      split_for(offset | bytes);
    return {cells_.get() + (offset >> shift_), bytes >> shift_};
  }

  /// Null unless these bytes, which lie within the memory, are exactly one cell.
  cell *single(std::size_t offset, std::size_t bytes) const {
    const bool fits = bytes == std::size_t{1} << shift_ && (offset & (bytes - 1)) == 0;
    return fits && cells_ ? cells_.get() + (offset >> shift_) : nullptr;
  }

  /// The cells that these bytes touch; none if nothing has been recorded.
  std::span<const cell> covering(std::size_t offset, std::size_t bytes) const;

  void clear() { cells_.reset(); }

private:
  struct release {
    void operator()(cell *cells) const { std::free(cells); }
  };

  void split_for(std::size_t edges);

  std::size_t bytes_;
  int shift_ = 3;
  std::unique_ptr<cell[], release> cells_;
};

} // namespace falx::runtime::check
