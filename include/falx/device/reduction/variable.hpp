// The way of one reduction from the items to its variable.
//
// Items add to slots. Each work-group merges its slots into its row of partial results, and the last group to
// finish merges the rows into the variable. Items have slots of their own, except in a large array of
// numbers, where a group shares one set through atomic operations. `Team` is the items of a group, or the one
// thread that does all their work.
#pragma once

#include <falx/device/memory/atomic_ref.hpp>
#include <falx/device/reduction/algebra.hpp>

namespace falx::detail {

template <class Algebra, std::size_t Count, int Dimensions> struct reduction_variable {
  using value_type = typename Algebra::value_type;
  using operation = typename Algebra::operation;
  using slot = typename Algebra::slot;
  static constexpr int dimensions = Dimensions;
  static constexpr bool has_identity = Algebra::has_identity;
  static constexpr std::size_t row_bytes = Count * sizeof(slot);
  static constexpr bool few = Count <= 16;
  static constexpr bool shared =
      !few && std::is_arithmetic_v<slot> && (sizeof(slot) == 4 || sizeof(slot) == 8);
  static constexpr bool in_local_memory = shared && row_bytes <= 8192;

  /// What one item holds.
  union item_slots {
    FALX_HD item_slots() {} // NOLINT(modernize-use-equals-default): a slot need have no default constructor.
    slot own[shared || Count == 0 ? 1 : Count];
    slot *of_group;
  };

  FALX_HD static slot *slots_of(item_slots &held) { return shared ? held.of_group : held.own; }

  FALX_HD void add(slot &sum, const value_type &value) const {
    if constexpr (shared) {
      if (primitive::in_image())
        return add_atomically(sum, value);
    }
    overwrite(sum, algebra(sum, Algebra::hold(value)));
  }

  /// Shared slots are ready after a barrier. `Key` tells the reductions of a kernel apart.
  template <class Team, std::uint64_t Key> FALX_HD void start(item_slots &held, std::uint64_t group) const {
    if constexpr (in_local_memory)
      held.of_group = static_cast<slot *>(primitive::local_block<row_bytes, alignof(slot), Key>());
    else if constexpr (shared)
      held.of_group = row(group);
    for (std::size_t k = shared ? Team::rank() : 0; k < Count; k += shared ? Team::size() : 1)
      overwrite(slots_of(held)[k], algebra.empty());
  }

  FALX_HD void merge(item_slots &into, const item_slots &from) const {
    if constexpr (!shared)
      for (std::size_t k = 0; k < Count; ++k)
        overwrite(into.own[k], algebra(into.own[k], from.own[k]));
  }

  /// Follows a barrier if the slots are shared.
  template <class Team> FALX_HD void publish(item_slots &held, std::uint64_t group) const {
    if constexpr (in_local_memory) {
      for (std::size_t k = Team::rank(); k < Count; k += Team::size())
        row(group)[k] = held.of_group[k];
    } else if constexpr (!shared) {
      for (std::size_t k = 0; k < Count; ++k) {
        const slot sum = Team::reduce(held.own[k], merger(algebra));
        if (Team::rank() == 0)
          overwrite(row(group)[k], sum);
      }
    }
  }

  /// The order of the operations depends only on the shape of the launch, so results repeat exactly.
  template <class Team> FALX_HD void finish(std::uint64_t groups) const {
    if constexpr (few) {
      for (std::size_t k = 0; k < Count; ++k) {
        const slot sum = Team::reduce(column_sum(k, Team::rank(), Team::size(), groups), merger(algebra));
        if (Team::rank() == 0)
          deliver(k, sum);
      }
    } else {
      for (std::size_t k = Team::rank(); k < Count; k += Team::size())
        deliver(k, column_sum(k, 0, 1, groups));
    }
  }

  Algebra algebra;
  value_type *target;
  slot *partials;
  bool discards_target; ///< `initialize_to_identity`

private:
  FALX_HD slot *row(std::uint64_t group) const { return partials + group * Count; }

  FALX_HD slot column_sum(std::size_t k, std::uint64_t first, std::uint64_t step,
                          std::uint64_t groups) const {
    slot sum = algebra.empty();
    for (std::uint64_t group = first; group < groups; group += step)
      overwrite(sum, algebra(sum, row(group)[k]));
    return sum;
  }

  FALX_HD void deliver(std::size_t k, const slot &sum) const {
    if (Algebra::is_full(sum))
      overwrite(target[k], Algebra::value_of(discards_target ? sum : algebra(Algebra::hold(target[k]), sum)));
  }

  FALX_HD void add_atomically(slot &sum, slot value) const {
    const sycl::atomic_ref<slot, sycl::memory_order::relaxed, sycl::memory_scope::work_group> shared_sum(sum);
    constexpr combiner which = combiner_on<operation, slot>;
    if constexpr (which == combiner::plus) {
      shared_sum.fetch_add(value);
    } else if constexpr (which == combiner::minimum) {
      shared_sum.fetch_min(value);
    } else if constexpr (which == combiner::maximum) {
      shared_sum.fetch_max(value);
    } else if constexpr (which == combiner::bit_and) {
      shared_sum.fetch_and(value);
    } else if constexpr (which == combiner::bit_or) {
      shared_sum.fetch_or(value);
    } else if constexpr (which == combiner::bit_xor) {
      shared_sum.fetch_xor(value);
    } else {
      for (slot old = shared_sum.load(); !shared_sum.compare_exchange_weak(old, algebra(old, value));) {
      }
    }
  }
};

} // namespace falx::detail
