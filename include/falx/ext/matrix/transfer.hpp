// Loads and stores of a tile. Tensor cores get whole runs of elements at a time, and whole blocks from local
// memory.
#pragma once

#include <falx/device/basics/address_space.hpp>
#include <falx/ext/matrix/tile.hpp>
#include <falx/primitives/inline_ptx.hpp>

namespace falx::detail::matrix {

/// `Bytes` of memory of any type, which are aligned to their size.
template <std::size_t Bytes> struct __attribute__((may_alias, aligned(Bytes))) chunk {
  std::uint32_t words[Bytes / 4];
};

template <class Element> FALX_HD std::size_t offset_of(position at, std::size_t stride, layout order) {
  constexpr unsigned packed_rows = sizeof(Element) < 4 ? 4 / sizeof(Element) : 1;
  if (order == layout::ext_intel_packed)
    return at.row / packed_rows * stride + at.column * packed_rows + at.row % packed_rows;
  return order == layout::col_major ? at.column * stride + at.row : at.row * stride + at.column;
}

/// The extension demands that the stride of `half` and `float` be a multiple of 16 bytes on these GPUs.
template <class Element> FALX_HD bool has_aligned_lines(std::size_t stride, std::size_t alignment) {
  return std::is_same_v<Element, sycl::half> || std::is_same_v<Element, float> ||
         stride * sizeof(Element) % alignment == 0;
}

template <class Tile> FALX_HD bool follows_lines(layout order) {
  return order == (Tile::transposed ? layout::col_major : layout::row_major);
}

/// The caller's run in a block. With `Across`, it is the transpose of the tile that lies in memory.
template <class Tile, bool Across, class Element>
FALX_HD Element *run_in_memory(Element *start, std::size_t stride, unsigned down, unsigned across) {
  const unsigned lane = primitive::lane();
  return start + (lane / 4 * stride + lane % 4 * Tile::run) +
         ((Across ? across : down) * 8 * stride + (Across ? down : across) * Tile::block_extent);
}

template <bool Across, class Tile>
FALX_HD void load_runs(Tile &to, const typename Tile::element *start, std::size_t stride) {
  using run = chunk<Tile::run * sizeof *start>;
  unrolled<Tile::blocks_down * Tile::blocks_across>([&](unsigned block) {
    const unsigned down = block / Tile::blocks_across, across = block % Tile::blocks_across;
    run loaded = *reinterpret_cast<const run *>(run_in_memory<Tile, Across>(start, stride, down, across));
    if constexpr (Across)
      FALX_OWN_PTX("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(loaded.words[0]));
    __builtin_memcpy(static_cast<void *>(to.slots + Tile::block_at(down, across)), &loaded, sizeof loaded);
  });
}

/// From local memory. Each lane names one line of 16 bytes, so an instruction loads up to four blocks.
template <bool Across, class Tile>
FALX_HD void load_blocks(Tile &to, const typename Tile::element *start, std::size_t stride) {
  constexpr unsigned side = Tile::blocks_down % 2 == 0 && Tile::blocks_across % 2 == 0 ? 2 : 1;
  constexpr unsigned squares_across = Tile::blocks_across / side;
  // The four come in the order in which `mma` wants its registers.
  const auto down_of = [](unsigned part) { return (Tile::role == use::a ? part : part / 2) % side; };
  const auto across_of = [](unsigned part) { return (Tile::role == use::a ? part / 2 : part) % side; };
  const unsigned lane = primitive::lane();
  const auto offset = [&](unsigned down, unsigned across) {
    return (Across ? across : down) * 8 * stride + (Across ? down : across) * Tile::block_extent;
  };
  const auto *const own_line = start + (lane % 8 * stride + offset(down_of(lane / 8), across_of(lane / 8)));
  unrolled<Tile::blocks_down / side * squares_across>([&](unsigned square) {
    const unsigned down = square / squares_across * side, across = square % squares_across * side;
    [[maybe_unused]] const std::uint32_t line = primitive::local_address(own_line + offset(down, across));
    std::uint32_t w[4] = {};
#define FALX_LOAD_BLOCKS(form)                                                                               \
  if constexpr (side == 2)                                                                                   \
    FALX_OWN_PTX("ldmatrix.sync.aligned.m8n8.x4" form ".shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(w[0]),    \
                 "=r"(w[1]), "=r"(w[2]), "=r"(w[3]) : "r"(line) : "memory");                                 \
  else                                                                                                       \
    FALX_OWN_PTX("ldmatrix.sync.aligned.m8n8.x1" form                                                        \
                 ".shared.b16 {%0}, [%1];" : "=r"(w[0]) : "r"(line) : "memory");
    if constexpr (Across) {
      FALX_LOAD_BLOCKS(".trans")
    } else {
      FALX_LOAD_BLOCKS("")
    }
#undef FALX_LOAD_BLOCKS
    unrolled<side * side>([&](unsigned part) {
      __builtin_memcpy(
          static_cast<void *>(to.slots + Tile::block_at(down + down_of(part), across + across_of(part))),
          &w[part], 4);
    });
  });
}

template <bool Across, class Tile>
FALX_HD bool load_wide(Tile &to, const typename Tile::element *start, std::size_t stride,
                       [[maybe_unused]] bool is_local) {
  using element = typename Tile::element;
  constexpr std::size_t run_bytes = Tile::run * sizeof(element);
  if constexpr (Tile::is_padded || run_bytes < 4 || (Across && sizeof(element) != 2)) {
    return false;
  } else {
    if constexpr (run_bytes == 4)
      if (is_local && has_aligned_lines<element>(stride, 16))
        return load_blocks<Across>(to, start, stride), true;
    return has_aligned_lines<element>(stride, run_bytes) && (load_runs<Across>(to, start, stride), true);
  }
}

/// Lanes on fibers do not run in step, and may load what others have just stored.
FALX_HD inline void keep_lanes_in_step() {
  if (!in_whole_warp())
    primitive::sub_group_barrier();
}

template <sycl::access::address_space Space, class Tile>
FALX_HD void load(Tile &to, const typename Tile::element *start, std::size_t stride, layout order) {
  if (has_tensor_cores() && order != layout::ext_intel_packed) {
    const bool is_local = Space == sycl::access::address_space::local_space ||
                          (Space == sycl::access::address_space::generic_space &&
                           primitive::points_into(abi::address_space::local, start));
    if (follows_lines<Tile>(order) ? load_wide<false>(to, start, stride, is_local)
                                   : load_wide<true>(to, start, stride, is_local))
      return;
  }
  keep_lanes_in_step();
  Tile::for_each([&](unsigned slot, position at) {
    to.slots[slot] = start[offset_of<typename Tile::element>(at, stride, order)];
  });
  keep_lanes_in_step();
}

template <class Tile>
FALX_HD bool store_wide(const Tile &from, typename Tile::element *start, std::size_t stride) {
  constexpr std::size_t run_bytes = Tile::run * sizeof *start;
  if constexpr (Tile::is_padded || run_bytes < 4) {
    return false;
  } else {
    if (!has_aligned_lines<typename Tile::element>(stride, run_bytes))
      return false;
    unrolled<Tile::blocks_down * Tile::blocks_across>([&](unsigned block) {
      const unsigned down = block / Tile::blocks_across, across = block % Tile::blocks_across;
      chunk<run_bytes> run;
      __builtin_memcpy(&run, from.slots + Tile::block_at(down, across), run_bytes);
      *reinterpret_cast<chunk<run_bytes> *>(run_in_memory<Tile, false>(start, stride, down, across)) = run;
    });
    return true;
  }
}

template <class Tile>
FALX_HD void store(const Tile &from, typename Tile::element *start, std::size_t stride, layout order) {
  primitive::sub_group_barrier();
  if (!has_tensor_cores() || !follows_lines<Tile>(order) || !store_wide(from, start, stride))
    Tile::for_each([&](unsigned slot, position at) {
      start[offset_of<typename Tile::element>(at, stride, order)] = from.slots[slot];
    });
  primitive::sub_group_barrier();
}

} // namespace falx::detail::matrix
