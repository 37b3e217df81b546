// Reductions and scans for the portable entry, where every shuffle would cost each item a switch of fibers.
// Items leave their values in an array, and the leader works through it between two barriers.
#pragma once

#include <falx/device/collective/lanes.hpp>

namespace falx::detail {

template <class Team, class T> class on_fibers {
public:
  /// Combines in the same order as the shuffles do over sub-groups of 32.
  template <class Op> static T reduce(const T &value, const Op &op, std::uint32_t count) {
    return *exchange(value, [&](T *values, T *results) {
      for (std::uint32_t distance = 1; distance < count; distance *= 2)
        for (std::uint32_t i = 0; i + distance < count; i += 2 * distance)
          overwrite<T>(values[i], op(values[i], values[i + distance]));
      overwrite(results[0], values[0]);
    });
  }

  template <bool Inclusive, class Op> static T scan(const T &value, const Op &op, const T *start, T *total) {
    const std::uint32_t count = Team::size(), through = Team::rank() + Inclusive;
    const T *sums = exchange(value, [&](T *values, T *results) {
      overwrite(results[0], values[0]);
      for (std::uint32_t i = 1; i < count; ++i)
        overwrite<T>(results[i], op(results[i - 1], values[i]));
    });
    if (total)
      overwrite(*total, sums[count - 1]);
    if (!start)
      return sums[Team::rank()];
    return through == 0 ? *start : T(op(*start, sums[through - 1]));
  }

private:
  /// The results last until every item of the team has come to its next collective.
  template <class Lead> static const T *exchange(const T &value, const Lead &lead) {
    T *const values =
        static_cast<T *>(
            primitive::local_block<2 * max_group_size * sizeof(T), alignof(T), Team::fiber_key>()) +
        (local_linear_id() - Team::rank());
    overwrite(values[Team::rank()], value);
    Team::barrier();
    if (Team::rank() == 0)
      lead(values, values + max_group_size);
    Team::barrier();
    return values + max_group_size;
  }
};

} // namespace falx::detail
