// D = A * B + C, for tiles: on tensor cores, by shuffles on a GPU that has no fit instruction, and through
// local memory on a CPU, where the sums of a slot are then a vector.
#pragma once

#include <falx/ext/matrix/tile.hpp>
#include <falx/ext/oneapi/bfloat16.hpp>
#include <falx/primitives/inline_ptx.hpp>

namespace falx::detail::matrix {

template <class T, class... Others> inline constexpr bool is_one_of = (std::is_same_v<T, Others> || ...);
template <class T> inline constexpr bool is_byte = std::is_integral_v<T> && sizeof(T) == 1;

/// The type in which products are summed. Sums of integers wrap round.
template <class... Ts>
using sum_type =
    std::conditional_t<(std::is_integral_v<Ts> && ...),
                       std::conditional_t<((sizeof(Ts) > 4) || ...), std::uint64_t, std::uint32_t>,
                       std::conditional_t<is_one_of<double, Ts...>, double, float>>;

/// Tensor cores ignore the bits that a `tf32` lacks, and so does every other device.
template <class Sum, class Tile> FALX_HD Sum factor(const typename Tile::element &value) {
  if constexpr (std::is_same_v<typename Tile::type, tf32>)
    return __builtin_bit_cast(float, __builtin_bit_cast(std::uint32_t, value) & ~0x1fffU);
  else
    return static_cast<Sum>(value); // NOLINT(bugprone-signed-char-misuse)
}

/// The caller's run of an operand's block as a register. It is zero beyond the last block.
template <class Word = std::uint32_t, class Tile>
FALX_HD Word word_of(const Tile &from, unsigned down, unsigned across) {
  Word word = 0;
  if (down < Tile::blocks_down && across < Tile::blocks_across)
    __builtin_memcpy(&word, from.slots + Tile::block_at(down, across), sizeof word);
  return word;
}

#define FALX_MMA(form, sums, kind)                                                                           \
  FALX_OWN_PTX("mma.sync.aligned." form                                                                      \
               " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" : kind(sums[0]),           \
               kind(sums[1]), kind(sums[2]), kind(sums[3]) : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]),     \
               "r"(y[0]), "r"(y[1]))
#define FALX_SHORT_MMA(types)                                                                                \
  FALX_OWN_PTX("mma.sync.aligned.m16n8k16.row.col.s32." types                                                \
               ".s32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};" : "+r"(sums[0]),                   \
               "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]) : "r"(x[0]), "r"(x[1]), "r"(y[0]))
#define FALX_BYTE_MMA(types)                                                                                 \
  if (is_short)                                                                                              \
    FALX_SHORT_MMA(types);                                                                                   \
  else                                                                                                       \
    FALX_MMA("m16n8k32.row.col.s32." types ".s32", sums, "+r")

/// Adds to two blocks of a sum, one below the other, the product of 2 x 2 blocks and 1 x 2. If `is_short`,
/// the second of each pair along the product is padding.
template <class Left, class Right, class Sum>
FALX_HD FALX_INLINE void
multiply_blocks([[maybe_unused]] Sum (&sums)[4], [[maybe_unused]] const std::uint32_t (&x)[4],
                [[maybe_unused]] const std::uint32_t (&y)[2], [[maybe_unused]] bool is_short) {
  if constexpr (std::is_same_v<Sum, sycl::half>) {
    std::uint32_t pairs[2];
    __builtin_memcpy(pairs, sums, sizeof pairs);
    FALX_OWN_PTX("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, "
                 "{%0, %1};" : "+r"(pairs[0]),
                 "+r"(pairs[1]) : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
    __builtin_memcpy(static_cast<void *>(sums), pairs, sizeof pairs);
  } else if constexpr (std::is_same_v<Left, sycl::half>) {
    FALX_MMA("m16n8k16.row.col.f32.f16.f16.f32", sums, "+" FALX_REGISTER("f"));
  } else if constexpr (std::is_same_v<Left, tf32>) {
    FALX_MMA("m16n8k8.row.col.f32.tf32.tf32.f32", sums, "+" FALX_REGISTER("f"));
  } else if constexpr (!is_byte<Left>) {
    FALX_MMA("m16n8k16.row.col.f32.bf16.bf16.f32", sums, "+" FALX_REGISTER("f"));
  } else if constexpr (std::is_signed_v<Left> && std::is_signed_v<Right>) {
    FALX_BYTE_MMA("s8.s8");
  } else if constexpr (std::is_signed_v<Left>) {
    FALX_BYTE_MMA("s8.u8");
  } else if constexpr (std::is_signed_v<Right>) {
    FALX_BYTE_MMA("u8.s8");
  } else {
    FALX_BYTE_MMA("u8.u8");
  }
}

#undef FALX_MMA
#undef FALX_SHORT_MMA
#undef FALX_BYTE_MMA

/// The lines of `x` are those of the sum. `x` and `y` are A and B, or B and A if the sum is transposed.
template <class Sum, class D, class Left, class Right, class C>
FALX_HD void multiply_on_tensor_cores(D &d, const Left &x, const Right &y, const C &c) {
  constexpr unsigned height = std::is_same_v<Sum, double> ? 1 : 2; // Of an instruction, in blocks.
  unrolled<(D::blocks_down + height - 1) / height * D::blocks_across>([&](unsigned part) {
    const unsigned down = part / D::blocks_across * height, across = part % D::blocks_across;
    const auto each_sum = [&](const auto &visit) {
      unrolled<2 * height>([&](unsigned i) {
        if (down + i / 2 < D::blocks_down)
          visit(i, D::block_at(down + i / 2, across) + i % 2);
      });
    };
    Sum sums[2 * height] = {};
    each_sum([&](unsigned i, unsigned slot) { sums[i] = static_cast<Sum>(c.slots[slot]); });
    unrolled<(Left::blocks_across + height - 1) / height>([&]([[maybe_unused]] unsigned step) {
      if constexpr (height == 1) {
        FALX_OWN_PTX("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, "
                     "%1};" : "+" FALX_REGISTER("d")(sums[0]),
                     "+" FALX_REGISTER("d")(sums[1]) : FALX_REGISTER("d")(word_of<double>(x, down, step)),
                     FALX_REGISTER("d")(word_of<double>(y, across, step)));
      } else {
        const unsigned k = 2 * step;
        multiply_blocks<typename Left::type, typename Right::type>(
            sums,
            {word_of(x, down, k), word_of(x, down + 1, k), word_of(x, down, k + 1),
             word_of(x, down + 1, k + 1)},
            {word_of(y, across, k), word_of(y, across, k + 1)}, k + 1 == Left::blocks_across);
      }
    });
    each_sum([&](unsigned i, unsigned slot) { d.slots[slot] = static_cast<typename D::element>(sums[i]); });
  });
}

/// The slot that holds a factor is the same in all lanes. It changes along the loop, so it is that of a copy,
/// which leaves the tiles themselves in registers.
template <class Sum, class D, class A, class B, class C>
FALX_HD void multiply_by_shuffles(D &d, const A &a, const B &b, const C &c) {
  Sum left[A::warp_slots], right[B::warp_slots], sums[D::warp_slots];
  unrolled<A::warp_slots>([&](unsigned slot) { left[slot] = factor<Sum, A>(a.slots[slot]); });
  unrolled<B::warp_slots>([&](unsigned slot) { right[slot] = factor<Sum, B>(b.slots[slot]); });
  unrolled<D::warp_slots>([&](unsigned slot) { sums[slot] = static_cast<Sum>(c.slots[slot]); });
  for (unsigned step = 0; step < D::warp_slots * A::columns; ++step) {
    const unsigned slot = step / A::columns, k = step % A::columns;
    const position at = D::warp_position(slot, primitive::lane()), in_a{at.row, k}, in_b{k, at.column};
    sums[slot] += shuffle<shuffle_mode::index>(left[A::warp_slot(in_a)], A::warp_lane(in_a)) *
                  shuffle<shuffle_mode::index>(right[B::warp_slot(in_b)], B::warp_lane(in_b));
  }
  unrolled<D::warp_slots>(
      [&](unsigned slot) { d.slots[slot] = static_cast<typename D::element>(sums[slot]); });
}

/// `left` and `right` are the whole operands, in row-major order.
template <class A, class B, class Sum, class D, class C>
FALX_HD void multiply_whole(D &d, const Sum *left, const Sum *right, const C &c) {
  D::for_each_dealt([&](unsigned slot, position at) {
    auto sum = static_cast<Sum>(c.slots[slot]);
    const Sum *const row = left + std::size_t{at.row} * A::columns, *const column = right + at.column;
    FALX_KEEP_LOOP
    for (std::size_t k = 0; k < A::columns; ++k)
      sum += row[k] * column[k * B::columns];
    d.slots[slot] = static_cast<typename D::element>(sum);
  });
}

template <class Sum, class D, class A, class B, class C>
FALX_HD void multiply_in_memory(D &d, const A &a, const B &b, const C &c) {
  constexpr std::size_t each = A::count + B::count, bytes = each * sizeof(Sum) * max_group_size;
  constexpr std::uint64_t key = 0x6d6174726978;
  void *const memory = primitive::sub_group_width() == warp_lanes
                           ? primitive::local_block<bytes / warp_lanes, 64, key>()
                           : primitive::local_block<bytes / fewest_lanes, 64, key>();
  Sum *const left = static_cast<Sum *>(memory) + primitive::sub_group_id() * each, *const right =
                                                                                       left + A::count;
  A::for_each_dealt(
      [&](unsigned slot, position /*at*/) { left[dealt_index(slot)] = factor<Sum, A>(a.slots[slot]); });
  B::for_each_dealt(
      [&](unsigned slot, position /*at*/) { right[dealt_index(slot)] = factor<Sum, B>(b.slots[slot]); });
  primitive::sub_group_barrier();
  multiply_whole<A, B>(d, left, right, c);
  primitive::sub_group_barrier();
}

template <class Sum, class Tile> FALX_HD void gather_factors(Sum *whole, const Tile &dealt) {
  FALX_KEEP_LOOP
  for (unsigned index = 0; index < Tile::count; ++index)
    whole[index] = shuffle<shuffle_mode::index>(factor<Sum, Tile>(dealt.slots[index / dealt_lanes()]),
                                                index % dealt_lanes());
}

/// For a GPU whose local memory would not hold the operands of every sub-group.
template <class Sum, class D, class A, class B, class C>
FALX_HD void multiply_own_copies(D &d, const A &a, const B &b, const C &c) {
  Sum left[A::count], right[B::count];
  gather_factors(left, a);
  gather_factors(right, b);
  multiply_whole<A, B>(d, left, right, c);
}

/// `d` may be `c`.
template <class D, class A, class B, class C>
FALX_HD void multiply_add(D &d, const A &a, const B &b, const C &c) {
  using left = typename A::type;
  using sum = sum_type<typename A::element, typename B::element, typename C::element, typename D::element>;
  constexpr bool has_instruction =
      is_byte<left> ? is_byte<typename B::type> && std::is_same_v<sum, std::uint32_t>
                    : std::is_same_v<left, typename B::type> &&
                          (std::is_same_v<sum, double>
                               ? std::is_same_v<left, double>
                               : is_one_of<left, sycl::half, sycl::ext::oneapi::bfloat16, tf32>);
  if constexpr (has_instruction) {
    constexpr bool all_half = std::is_same_v<left, sycl::half> && std::is_same_v<typename C::type, left> &&
                              std::is_same_v<typename D::type, left>;
    using native_sum = std::conditional_t<all_half, sycl::half, sum>;
    if (has_tensor_cores()) {
      if constexpr (D::transposed)
        return multiply_on_tensor_cores<native_sum>(d, b, a, c);
      else
        return multiply_on_tensor_cores<native_sum>(d, a, b, c);
    }
  }
  if (in_whole_warp())
    multiply_by_shuffles<sum>(d, a, b, c);
  else if (primitive::on_hip() || primitive::on_cuda())
    multiply_own_copies<sum>(d, a, b, c);
  else
    multiply_in_memory<sum>(d, a, b, c);
}

} // namespace falx::detail::matrix
