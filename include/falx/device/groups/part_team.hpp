// The collectives of some of the lanes of a sub-group, with the interface of the teams in team.hpp.
#pragma once

#include <falx/device/groups/group_functions.hpp>

namespace falx::detail {

/// Any lanes. Their ranks rise with their numbers.
struct scattered_lanes {
  static constexpr std::uint32_t fixed_size = 0;

  FALX_HD lane_mask mask() const noexcept { return lanes; }
  FALX_HD std::uint32_t rank() const noexcept { return below(primitive::lane()); }
  FALX_HD std::uint32_t size() const noexcept { return count_lanes(lanes); }
  /// The highest lane with no more than `wanted` members below it.
  FALX_HD std::uint32_t lane_of(std::uint32_t wanted) const noexcept {
    std::uint32_t lane = 0;
    for (std::uint32_t step = has_upper_lanes() ? 32 : 16; step != 0; step /= 2)
      lane += below(lane + step) <= wanted ? step : 0;
    return lane;
  }
  FALX_HD std::uint32_t below(std::uint32_t lane) const noexcept {
    return count_lanes(lanes & ((lane_mask{1} << lane) - 1));
  }

  lane_mask lanes;
};

/// The aligned run of `Size` lanes that the caller is in.
template <std::uint32_t Size> struct adjacent_lanes {
  static constexpr std::uint32_t fixed_size = Size;

  FALX_HD static lane_mask mask() noexcept { return first_lanes(Size) << lane_of(0); }
  FALX_HD static std::uint32_t rank() noexcept { return primitive::lane() % Size; }
  FALX_HD static std::uint32_t size() noexcept { return Size; }
  FALX_HD static std::uint32_t lane_of(std::uint32_t wanted) noexcept {
    return primitive::lane() / Size * Size + wanted % Size;
  }
};

template <class Lanes> struct part_team : Lanes {
  using Lanes::mask;
  using Lanes::rank;
  using Lanes::size;

  FALX_HD void barrier() const noexcept { primitive::barrier_among(lower_lanes(mask())); }
  FALX_HD lane_mask ballot(bool vote) const noexcept { return ayes_among(mask(), vote); }
  FALX_HD bool any(bool vote) const noexcept { return ballot(vote) != 0; }

  /// Unlike that of a whole sub-group, it lets each lane name its own source.
  template <class T> FALX_HD T broadcast(T value, std::uint32_t source) const {
    const std::uint32_t lane = this->lane_of(source);
    typename shuffled_words<T>::type words = {};
    __builtin_memcpy(words, &value, sizeof(T));
    for (auto &part : words)
      part = primitive::shuffle_among(lower_lanes(mask()), part, lane);
    __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
    return value;
  }

  template <shuffle_mode Mode, class T> FALX_HD T exchange(const T &value, std::uint32_t operand) const {
    return broadcast(value, Mode == shuffle_mode::plus      ? rank() + operand
                            : Mode == shuffle_mode::minus   ? rank() - operand
                            : Mode == shuffle_mode::bit_xor ? rank() ^ operand
                                                            : operand);
  }

  template <class T, class Op> FALX_HD T reduce(T value, const Op &op) const {
    if constexpr (Lanes::fixed_size == 0) {
      return reduce(value, op, size());
    } else {
      for (std::uint32_t distance = 1; distance < size(); distance *= 2)
        overwrite<T>(value, op(value, exchange<shuffle_mode::bit_xor>(value, distance)));
      return value;
    }
  }

  template <class T, class Op> FALX_HD T reduce(T value, const Op &op, std::uint32_t count) const {
    for (std::uint32_t distance = 1; distance < count; distance *= 2) {
      const T other = exchange<shuffle_mode::plus>(value, distance);
      if (rank() + distance < count)
        overwrite<T>(value, op(value, other));
    }
    return broadcast(value, 0);
  }

  template <bool Inclusive, class T, class Op>
  FALX_HD T scan(T value, const Op &op, const T *start, T *total = nullptr) const {
    for (std::uint32_t distance = 1; distance < size(); distance *= 2) {
      const T before = exchange<shuffle_mode::minus>(value, distance);
      if (rank() >= distance)
        overwrite<T>(value, op(before, value));
    }
    if (total)
      overwrite(*total, broadcast(value, size() - 1));
    if constexpr (Inclusive) {
      return start ? T(op(*start, value)) : value;
    } else {
      const T before = exchange<shuffle_mode::minus>(value, 1);
      return rank() == 0 ? *start : T(op(*start, before));
    }
  }
};

template <class Lanes> inline constexpr bool is_part_of_sub_group<part_team<Lanes>> = true;

} // namespace falx::detail
