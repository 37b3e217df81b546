// Which elements of a matrix each lane of a sub-group holds.
//
// On NVIDIA's GPUs it is as their `mma` instructions want. A tile is then made of blocks of 8 lines, and four
// neighbouring lanes share a line of each block, with a run of adjacent elements each. A line is a row,
// except in the right operand. Blocks that reach beyond the matrix are padded, so any shape will do.
//
// Elsewhere the elements are dealt out to the lanes in row-major order, for any size of sub-group.
#pragma once

#include <falx/device/collective/lanes.hpp>
#include <falx/device/numbers/half.hpp>

#include <utility>

// Unrolled for a vector of 32 lanes, a kernel with a few products would take minutes to compile.
#ifdef __clang__
#define FALX_KEEP_LOOP _Pragma("clang loop unroll(disable) vectorize(disable)")
#else
#define FALX_KEEP_LOOP
#endif

namespace sycl::ext::oneapi::experimental::matrix {

enum class use { a, b, accumulator };
enum class layout { row_major, col_major, ext_intel_packed, dynamic };

namespace precision {
class tf32 {};
} // namespace precision

} // namespace sycl::ext::oneapi::experimental::matrix

namespace falx::detail::matrix {

using sycl::ext::oneapi::experimental::matrix::layout;
using sycl::ext::oneapi::experimental::matrix::use;
using sycl::ext::oneapi::experimental::matrix::precision::tf32;

inline constexpr unsigned warp_lanes = 32, fewest_lanes = 4;
/// The first of NVIDIA's architectures with all the instructions that are used here.
inline constexpr std::uint32_t first_with_mma = 80;

FALX_HD inline bool in_whole_warp() {
  return primitive::on_cuda() && primitive::sub_group_width() == warp_lanes;
}

FALX_HD inline bool has_tensor_cores() {
  return in_whole_warp() && primitive::architecture_at_least(first_with_mma);
}

/// Calls `visit` with each number below `Count`. There is no loop, so that a tile stays in registers.
template <class Visit, unsigned... I>
FALX_HD FALX_INLINE void each_number(const Visit &visit, std::integer_sequence<unsigned, I...>) {
  [[maybe_unused]] const int in_order[] = {0, (visit(I), 0)...};
}
template <unsigned Count, class Visit> FALX_HD FALX_INLINE void unrolled(const Visit &visit) {
  matrix::each_number(visit, std::make_integer_sequence<unsigned, Count>());
}

struct position {
  unsigned row, column;
};

/// A work-group of 32, as a kernel for NVIDIA's GPUs may have, fills only half of a wave of AMD's.
FALX_HD inline unsigned dealt_lanes() {
  return primitive::on_hip() ? sub_group_size() : primitive::sub_group_width();
}

/// The place in row-major order of what was dealt to a slot of the caller's.
FALX_HD inline unsigned dealt_index(unsigned slot) { return slot * dealt_lanes() + primitive::lane(); }

template <class T, use Use, std::size_t Rows, std::size_t Cols> struct tile {
  static_assert(Rows != 0 && Cols != 0, "a joint_matrix has at least one row and one column");
  using type = T;
  using element = std::conditional_t<std::is_same_v<T, tf32>, float, T>;
  static constexpr use role = Use;
  static constexpr unsigned rows = Rows, columns = Cols, count = Rows * Cols;

  /// An instruction makes 16 lines of a sum, so the sum of 8 rows and 32 columns is made as its transpose.
  static constexpr bool transposed =
      Use == use::b || (Use == use::accumulator && Rows % 16 != 0 && Cols % 16 == 0);
  static constexpr unsigned lines = transposed ? Cols : Rows, length = transposed ? Rows : Cols;
  static constexpr unsigned run = Use == use::accumulator ? 2 : sizeof(element) < 4 ? 4 / sizeof(element) : 1;
  static constexpr unsigned block_extent = 4 * run;
  static constexpr unsigned blocks_down = (lines + 7) / 8,
                            blocks_across = (length + block_extent - 1) / block_extent;
  static constexpr bool is_padded = lines % 8 != 0 || length % block_extent != 0;
  static constexpr unsigned warp_slots = blocks_down * blocks_across * run;
  static constexpr unsigned dealt_slots = (count + fewest_lanes - 1) / fewest_lanes;

  /// The padding of an operand takes part in products, and so stays zero.
  FALX_HD tile() {
    if (is_padded && in_whole_warp())
      unrolled<warp_slots>([&](unsigned slot) { slots[slot] = element(0); });
  }

  /// The first of the caller's slots in a block.
  FALX_HD static constexpr unsigned block_at(unsigned down, unsigned across) {
    return (down * blocks_across + across) * run;
  }

  FALX_HD static position warp_position(unsigned slot, unsigned lane) {
    const unsigned line = slot / run / blocks_across * 8 + lane / 4;
    const unsigned along = slot / run % blocks_across * block_extent + lane % 4 * run + slot % run;
    return transposed ? position{along, line} : position{line, along};
  }

  // The inverse of that.
  FALX_HD static unsigned warp_slot(position at) {
    const unsigned line = transposed ? at.column : at.row, along = transposed ? at.row : at.column;
    return block_at(line / 8, along / block_extent) + along % run;
  }
  FALX_HD static unsigned warp_lane(position at) {
    const unsigned line = transposed ? at.column : at.row, along = transposed ? at.row : at.column;
    return line % 8 * 4 + along / run % 4;
  }

  /// Calls `visit(slot, position)` for each element of the caller's.
  template <class Visit> FALX_HD FALX_INLINE static void for_each(const Visit &visit) {
    if (in_whole_warp())
      for_each_in_warp(visit);
    else
      for_each_dealt(visit);
  }

  template <class Visit> FALX_HD FALX_INLINE static void for_each_in_warp(const Visit &visit) {
    unrolled<warp_slots>([&](unsigned slot) {
      if (const position at = warp_position(slot, primitive::lane());
          !is_padded || (at.row < Rows && at.column < Cols))
        visit(slot, at);
    });
  }

  template <class Visit> FALX_HD FALX_INLINE static void for_each_dealt(const Visit &visit) {
    FALX_KEEP_LOOP
    for (unsigned slot = 0; slot * dealt_lanes() < count; ++slot)
      if (const unsigned index = dealt_index(slot); count % dealt_lanes() == 0 || index < count)
        visit(slot, position{index / columns, index % columns});
  }

  alignas(8) element slots[warp_slots > dealt_slots ? warp_slots : dealt_slots];
};

/// Converts each element, and on a GPU moves it to the lane that holds its place in `to`.
template <class From, class To> FALX_HD void convert(const From &from, To &to) {
  using element = typename To::element;
  if constexpr (From::transposed != To::transposed || From::run != To::run) {
    if (in_whole_warp())
      return unrolled<To::warp_slots>([&](unsigned slot) {
        const position at = To::warp_position(slot, primitive::lane());
        const bool exists = !To::is_padded || (at.row < To::rows && at.column < To::columns);
        // Lanes may want different slots, but only of the few blocks that this one overlaps.
        const position first = To::warp_position(slot - slot % To::run, 0),
                       last = To::warp_position(slot, warp_lanes - 1);
        unrolled<From::warp_slots>([&](unsigned source) {
          const position low = From::warp_position(source, 0),
                         high = From::warp_position(source, warp_lanes - 1);
          if (high.row < first.row || low.row > last.row || high.column < first.column ||
              low.column > last.column)
            return;
          const auto value = shuffle<shuffle_mode::index>(from.slots[source], From::warp_lane(at));
          if (exists && From::warp_slot(at) == source)
            to.slots[slot] = static_cast<element>(value);
        });
      });
  }
  To::for_each(
      [&](unsigned slot, position /*at*/) { to.slots[slot] = static_cast<element>(from.slots[slot]); });
}

} // namespace falx::detail::matrix
