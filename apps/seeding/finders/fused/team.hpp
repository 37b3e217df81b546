// The work-items that share one middle. On a GPU they are a small work-group. On a CPU one work-item is best
// left alone, with loops that have no branches and that the compiler can vectorise.
#pragma once

#include <sycl/sycl.hpp>

#include "algorithm/types.hpp"

namespace seeding::fused {

class lone_team {
public:
  /// How many elements a member takes at once.
  static constexpr index stride = 8;
  /// How many middles or rows the team takes in turn.
  static constexpr index tasks = 64;

  lone_team(sycl::group<1>, index * /*shared*/) {}

  static constexpr index lane() { return 0; }
  static constexpr index size() { return 1; }
  static void sync() {}
  static index add(index &counter, index amount) { return std::exchange(counter, counter + amount); }
  template <class T> static T max(T value) { return value; }
  template <class T> static T min(T value) { return value; }
  static index sum(index value) { return value; }
  static index broadcast(index value) { return value; }

  /// Replaces each count by the sum up to and including it, starting from `start`.
  static void accumulate(index *counts, index size, index start) {
    for (index i = 0; i < size; ++i)
      counts[i] = start += counts[i];
  }

  /// Appends the `values` to `keep`. Past `capacity` they are only counted, and overwrite a spare stride.
  void append(index *list, index capacity, const index *values, const int *keep) {
    index *end = list + sycl::min(length_, capacity);
    std::size_t added = 0;
    for (index k = 0; k < stride; ++k) {
      end[added] = values[k];
      added += static_cast<index>(keep[k]);
    }
    length_ += static_cast<index>(added);
  }
  /// The length of the list. The next `append` starts another.
  index finish_list() { return std::exchange(length_, 0); }

private:
  index length_ = 0;
};

class group_team {
public:
  static constexpr index stride = 1, tasks = 1;

  /// `shared` is a word that all members see.
  group_team(sycl::group<1> group, index *shared) : group_(group), length_(shared) { restart_list(); }

  index lane() const { return static_cast<index>(group_.get_local_linear_id()); }
  index size() const { return static_cast<index>(group_.get_local_linear_range()); }
  void sync() const { sycl::group_barrier(group_); }
  static index add(index &counter, index amount) {
    return sycl::atomic_ref<index, sycl::memory_order::relaxed, sycl::memory_scope::work_group>(counter)
        .fetch_add(amount);
  }
  template <class T> T max(T value) const {
    return sycl::reduce_over_group(group_, value, sycl::maximum<T>());
  }
  template <class T> T min(T value) const {
    return sycl::reduce_over_group(group_, value, sycl::minimum<T>());
  }
  index sum(index value) const { return sycl::reduce_over_group(group_, value, sycl::plus<index>()); }
  index broadcast(index value) const { return sycl::group_broadcast(group_, value); }

  /// Each member takes one run of counts, so that there is a single scan.
  void accumulate(index *counts, index count, index start) const {
    const index run = (count + size() - 1) / size();
    const index first = sycl::min(lane() * run, count);
    const index length = sycl::min(run, count - first);
    index own = 0;
    for (index i = 0; i < length; ++i)
      own += counts[first + i];
    lone_team::accumulate(counts + first, length,
                          start + sycl::exclusive_scan_over_group(group_, own, sycl::plus<index>()));
    sync();
  }

  void append(index *list, index capacity, const index *values, const int *keep) {
    if (!*keep)
      return;
    if (const index place = add(*length_, 1); place < capacity)
      list[place] = *values;
  }
  index finish_list() {
    sync();
    const index length = *length_;
    sync();
    restart_list();
    return length;
  }

private:
  void restart_list() {
    if (lane() == 0)
      *length_ = 0;
    sync();
  }

  sycl::group<1> group_;
  index *length_;
};

/// Shares the indices from `first` up to `end` among the members.
template <class Team, class Visit> void share(const Team &team, index first, index end, Visit visit) {
  for (index i = first + team.lane(); i < end; i += team.size())
    visit(i);
}

/// As `share`, a stride at a time. `visit` gets its first index, and how many of its indices are in range.
template <class Team, class Visit> void share_strides(const Team &team, index first, index end, Visit visit) {
  for (index i = first + team.lane() * Team::stride; i < end; i += team.size() * Team::stride)
    visit(std::size_t{i}, sycl::min(end - i, Team::stride));
}

/// Divides a range of values into equal cells, the outermost of which have no bound.
struct axis {
  float low, cells_per_unit, last;

  axis(float from, float to, index cells)
      : low(from), cells_per_unit(cells / sycl::max(to - from, 1e-6F)), last(cells - 1) {}

  /// Never decreases with `value`. NaN is in the first cell.
  index cell(float value) const {
    return static_cast<index>(
        static_cast<int>(sycl::min(last, sycl::max(0.0F, (value - low) * cells_per_unit))));
  }
};

} // namespace seeding::fused
