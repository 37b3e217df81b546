// Remembers where the pointers of one launch lead, so that most accesses find their cell with three tests.
#pragma once

#include "backends/check/heap.hpp"

#include <array>
#include <bit>

namespace falx::runtime::check {

/// The cells of an allocation, as seen through one pointer into it.
struct window {
  /// Null unless the access is of one whole element.
  cell *find(const void *pointer, const void *address, std::size_t bytes) const {
    // A misaligned offset rotates into a huge index.
    const std::uintptr_t index = std::rotr(reinterpret_cast<std::uintptr_t>(address) - start, shift);
    if (pointer != base || bytes != element || index >= count)
      return nullptr;
    return cells + index;
  }

  const void *base = nullptr;
  std::uintptr_t start = 0;
  cell *cells = nullptr;
  std::size_t count = 0, element = 0;
  int shift = 0;
  bool is_initialised = false;
};

class window_table {
public:
  const window &of(const void *base) const { return windows_[place_of(base)]; }

  /// `base` points into the block, whose cells are of `element` bytes.
  void open(const void *base, const heap_block &block, std::size_t element) {
    const int shift = std::countr_zero(element);
    windows_[place_of(base)] = {base,
                                reinterpret_cast<std::uintptr_t>(block.start),
                                block.accesses.single(0, element),
                                block.bytes >> shift,
                                element,
                                shift,
                                block.is_initialised};
  }

  /// For when cells have moved.
  void close_all() { windows_ = {}; }

private:
  static constexpr int place_bits = 7;

  static std::size_t place_of(const void *base) {
    return reinterpret_cast<std::uintptr_t>(base) * 0x9e3779b97f4a7c15 >> (64 - place_bits);
  }

  std::array<window, 1 << place_bits> windows_;
};

} // namespace falx::runtime::check
