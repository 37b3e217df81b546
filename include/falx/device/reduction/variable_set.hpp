// All the reductions of one kernel, taken through their steps together.
#pragma once

#include <falx/device/collective/team.hpp>
#include <falx/device/reduction/reducer.hpp>
#include <falx/device/reduction/variable.hpp>

#include <utility>

namespace falx::detail {

/// A thread that does the work of a whole group.
struct solo_team {
  FALX_HD static std::uint32_t rank() noexcept { return 0; }
  FALX_HD static std::uint32_t size() noexcept { return 1; }
  FALX_HD static void barrier() noexcept {}
  template <class T> FALX_HD static T broadcast(const T &value, std::uint32_t /*source*/) { return value; }
  template <class T, class Op> FALX_HD static T reduce(const T &value, const Op & /*op*/) { return value; }
};

template <std::size_t Index, class T> struct numbered {
  T value;
};

template <std::size_t Index, class T> FALX_HD T &part(numbered<Index, T> &whole) { return whole.value; }
template <std::size_t Index, class T> FALX_HD const T &part(const numbered<Index, T> &whole) {
  return whole.value;
}

template <class Indices, class... Variables> struct variable_set;

template <std::size_t... I, class... Variables>
struct variable_set<std::index_sequence<I...>, Variables...> : numbered<I, Variables>... {
  /// What one item holds.
  struct sums : numbered<I, typename Variables::item_slots>... {};

  static constexpr bool any_shared = (Variables::shared || ...);
  static constexpr std::size_t row_bytes = (Variables::row_bytes + ...);

  template <class Team> FALX_HD void start(sums &held, std::uint64_t group) const {
    constexpr std::uint64_t first_key = 0x7265647563650000;
    (part<I>(*this).template start<Team, first_key + I>(part<I>(held), group), ...);
    if constexpr (any_shared)
      Team::barrier();
  }

  template <class Kernel, class Item> FALX_HD void call(const Kernel &kernel, Item &item, sums &held) const {
    with_lvalues(kernel, item,
                 access::make<reducer_of<Variables>>(part<I>(*this), Variables::slots_of(part<I>(held)))...);
  }

  FALX_HD void merge(sums &into, const sums &from) const {
    (part<I>(*this).merge(part<I>(into), part<I>(from)), ...);
  }

  template <class Team> FALX_HD void conclude(sums &held, std::uint64_t group, std::uint64_t groups) const {
    if constexpr (any_shared)
      Team::barrier();
    (part<I>(*this).template publish<Team>(part<I>(held), group), ...);
    if constexpr (any_shared)
      Team::barrier();

    // Only the leader has written the row since the last barrier, so its release covers all of it.
    bool last = false;
    if (Team::rank() == 0) {
      const sycl::atomic_ref<std::uint32_t, sycl::memory_order::acq_rel, sycl::memory_scope::device> count(
          *finished);
      last = count.fetch_add(1) == groups - 1;
      if (last)
        count.store(0, sycl::memory_order::relaxed);
    }
    if (Team::broadcast(last, 0))
      (part<I>(*this).template finish<Team>(groups), ...);
  }

  std::uint32_t *finished; ///< How many groups have published. Zero before and after a launch.

private:
  template <class Kernel, class Item, class... Reducers>
  FALX_HD static void with_lvalues(const Kernel &kernel, Item &item, Reducers &&...reducers) {
    kernel(item, reducers...);
  }
};

} // namespace falx::detail
