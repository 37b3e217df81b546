#pragma once

#include "shared_memory.hpp"
#include "warps.hpp"

#include <functional>

// Cooperative groups: blocks and tiles. The tiles of a warp are made together, and may then
// part ways.

namespace falx::cu::groups {

struct thread_block {
  static void sync() { sycl::group_barrier(work_group()); }
  static unsigned thread_rank() { return local_rank(); }
  static unsigned num_threads() { return work_group().get_local_linear_range(); }
  static unsigned size() { return num_threads(); }
  static dim3 group_index() { return group_id(); }
  static dim3 thread_index() { return local_id(); }
  static dim3 dim_threads() { return local_range(); }
  static dim3 group_dim() { return local_range(); }
};

template <unsigned Size, class Parent = void, bool = (Size > warp_size)> class thread_block_tile {
  static auto own_lanes() {
    if constexpr (Size == warp_size)
      return sub_group();
    else
      return experimental::get_fixed_size_group<Size>(sub_group());
  }

public:
  template <class Group>
  thread_block_tile(const Group &parent, int /*partition*/)
      : lanes_(own_lanes()), parent_size_(parent.size()) {}
  template <class Other>
  thread_block_tile(const thread_block_tile<Size, Other> &same)
      : lanes_(same.lanes_), parent_size_(same.parent_size_) {}

  void sync() const { sycl::group_barrier(lanes_); }
  static unsigned thread_rank() { return lane() % Size; }
  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }
  unsigned meta_group_rank() const { return local_rank() % parent_size_ / Size; }
  unsigned meta_group_size() const { return (parent_size_ + Size - 1) / Size; }

  template <class T> T shfl(T value, int source) const {
    return sycl::select_from_group(lanes_, value, source % Size);
  }
  template <class T> T shfl_up(T value, unsigned delta) const {
    const T other = sycl::shift_group_right(lanes_, value, delta % Size);
    return delta <= thread_rank() ? other : value;
  }
  template <class T> T shfl_down(T value, unsigned delta) const {
    const T other = sycl::shift_group_left(lanes_, value, delta % Size);
    return delta < Size - thread_rank() ? other : value;
  }
  template <class T> T shfl_xor(T value, unsigned bits) const {
    return sycl::permute_group_by_xor(lanes_, value, bits % Size);
  }

  unsigned ballot(bool vote) const {
    if constexpr (Size == warp_size)
      return cu::ballot(vote);
    else
      return sycl::reduce_over_group(lanes_, unsigned(vote) << thread_rank(), sycl::bit_or<>());
  }
  int any(bool vote) const { return sycl::any_of_group(lanes_, vote); }
  int all(bool vote) const { return sycl::all_of_group(lanes_, vote); }
  template <class T> unsigned match_any(T value) const {
    unsigned alike = 0;
    for (unsigned rank = 0; rank < Size; ++rank)
      alike |= unsigned(bits_of(shfl(value, rank)) == bits_of(value)) << rank;
    return alike & ballot(true);
  }

private:
  template <unsigned, class, bool> friend class thread_block_tile;

  decltype(own_lanes()) lanes_;
  unsigned parent_size_;
};

/// A tile of several warps meets in shared memory.
template <unsigned Size, class Parent> class thread_block_tile<Size, Parent, true> {
  static constexpr unsigned warps = Size / warp_size, most_warps = 1024 / warp_size;

public:
  template <class Group>
  thread_block_tile(const Group &parent, int /*partition*/) : parent_size_(parent.size()) {
    parent.sync();
    if (thread_rank() == 0)
      arrivals().store(0);
    parent.sync();
  }
  template <class Other>
  thread_block_tile(const thread_block_tile<Size, Other> &same) : parent_size_(same.parent_size_) {}

  static void sync() {
    sycl::group_barrier(sub_group());
    if (lane() == 0)
      for (const unsigned round = arrivals().fetch_add(1) / warps; arrivals().load() / warps == round;) {
      }
    sycl::group_barrier(sub_group());
  }
  static unsigned thread_rank() { return local_rank() % Size; }
  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }
  unsigned meta_group_rank() const { return local_rank() % parent_size_ / Size; }
  unsigned meta_group_size() const { return parent_size_ / Size; }

  /// Combines one value from each warp, which its first lane gives.
  template <class T, class Combine> static T across_warps(T value, Combine combine) {
    T *const slots = CU_SHARED(T[most_warps]) + local_rank() / Size * warps;
    if (lane() == 0)
      slots[thread_rank() / warp_size] = value;
    sync();
    value = slots[0];
    for (unsigned warp = 1; warp < warps; ++warp)
      value = combine(value, slots[warp]);
    return sync(), value;
  }

  template <class T> static T shfl(T value, int source) {
    return across_warps(T(cu::shuffle(value, source)), [warp = 0U, source](T chosen, T next) mutable {
      return ++warp == source % Size / warp_size ? next : chosen;
    });
  }
  static int any(bool vote) {
    return across_warps(sycl::any_of_group(sub_group(), vote), std::logical_or<>());
  }
  static int all(bool vote) { return !any(!vote); }

private:
  template <unsigned, class, bool> friend class thread_block_tile;

  static auto arrivals() {
    return sycl::atomic_ref<unsigned, sycl::memory_order::acq_rel, sycl::memory_scope::work_group,
                            sycl::access::address_space::local_space>(
        CU_SHARED(unsigned[most_warps / warps])[local_rank() / Size]);
  }

  unsigned parent_size_;
};

/// GPUs before Ampere need this room for such tiles.
template <unsigned... Sizes> struct block_tile_memory {};

template <class... Memory> thread_block this_thread_block(Memory &.../*unused*/) { return {}; }

template <unsigned Size, class Parent> thread_block_tile<Size> tiled_partition(const Parent &parent) {
  return thread_block_tile<Size>(parent, 0);
}

template <class Group> void sync(const Group &group) { group.sync(); }

using sycl::bit_and, sycl::bit_or, sycl::bit_xor, sycl::plus;
template <class T> using less = sycl::minimum<T>;
template <class T> using greater = sycl::maximum<T>;

// These also serve other groups of lanes that have a tile's members.

template <class Lanes, class T, class Combine = plus<T>>
T inclusive_scan(const Lanes &group, T value, Combine combine = {}) {
  for (unsigned delta = 1; delta < group.size(); delta *= 2)
    if (const T before = group.shfl_up(value, delta); group.thread_rank() >= delta)
      value = combine(before, value);
  return value;
}

template <class Lanes, class T, class Combine = plus<T>>
T exclusive_scan(const Lanes &group, T value, Combine combine = {}) {
  const T before = group.shfl_up(groups::inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? T() : before;
}

template <class Lanes, class T, class Combine> T reduce(const Lanes &group, T value, Combine combine) {
  for (unsigned delta = 1; delta < group.size(); delta *= 2)
    if (const T later = group.shfl_down(value, delta); group.thread_rank() + delta < group.size())
      value = combine(value, later);
  return group.shfl(value, 0);
}

template <unsigned Size, class Parent, class T, class Combine>
T reduce(const thread_block_tile<Size, Parent, true> &tile, T value, Combine combine) {
  return tile.across_warps(cu::reduce_lanes(value, combine, warp_size, warp_size), combine);
}

} // namespace falx::cu::groups
