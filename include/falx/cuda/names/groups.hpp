// More cooperative groups: grids, coalesced lanes, and groups of any kind.
#pragma once

#include <falx/cuda/device/groups.hpp>
#include <falx/cuda/names/warps.hpp>

namespace falx::cu::groups {

/// How many blocks have arrived, and the round. One serves all kernels, since the runtime lets only one
/// cooperative launch run at a time.
inline experimental::device_global<std::uint32_t[2]> grid_meeting;

struct grid_group {
  static void sync() {
#ifdef SYCL_IMPLEMENTATION_FALX
    using falx::detail::root_meeting;
    root_meeting::barrier_at([] { return root_meeting(grid_meeting[0], grid_meeting[1]); });
#else
    using counter = sycl::atomic_ref<std::uint32_t, sycl::memory_order::acq_rel, sycl::memory_scope::device>;
    sycl::group_barrier(work_group(), sycl::memory_scope::device);
    if (const counter arrivals(grid_meeting[0]), round(grid_meeting[1]); local_rank() == 0) {
      const std::uint32_t present = round;
      if (++arrivals == num_blocks())
        arrivals = 0, ++round;
      while (round == present) {
      }
    }
    sycl::group_barrier(work_group(), sycl::memory_scope::device);
#endif
  }
  static bool is_valid() { return true; }
  static unsigned long long block_rank() { return work_group().get_group_linear_id(); }
  static unsigned long long num_blocks() { return work_group().get_group_linear_range(); }
  static unsigned long long thread_rank() { return block_rank() * thread_block::size() + local_rank(); }
  static unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  static unsigned long long size() { return num_threads(); }
  static dim3 block_index() { return group_id(); }
  static dim3 dim_blocks() { return group_range(); }
  static dim3 group_dim() { return group_range(); }
};

inline grid_group this_grid() { return {}; }

/// Any lanes of a warp.
class coalesced_group {
public:
  explicit coalesced_group(unsigned lanes) : lanes_(lanes) {}
  template <unsigned Size, class Parent>
  coalesced_group(const thread_block_tile<Size, Parent> & /*tile*/)
      : lanes_(~0U >> (warp_size - Size) << lane() / Size * Size) {
    static_assert(Size <= warp_size, "a tile of several warps must keep its own type");
  }

  void sync() const { __syncwarp(lanes_); }
  unsigned thread_rank() const { return sycl::popcount(lanes_ & ((1U << lane()) - 1)); }
  unsigned num_threads() const { return sycl::popcount(lanes_); }
  unsigned size() const { return num_threads(); }

  template <class T> T shfl(T value, unsigned rank) const {
    return cu::shuffle_among(lanes_, value, lane_of(rank % size()));
  }
  template <class T> T shfl_up(T value, unsigned delta) const {
    return shfl(value, delta <= thread_rank() ? thread_rank() - delta : thread_rank());
  }
  template <class T> T shfl_down(T value, unsigned delta) const {
    return shfl(value, delta < size() - thread_rank() ? thread_rank() + delta : thread_rank());
  }

  unsigned ballot(bool vote) const { return by_rank(__ballot_sync(lanes_, vote)); }
  int any(bool vote) const { return __any_sync(lanes_, vote); }
  int all(bool vote) const { return __all_sync(lanes_, vote); }
  template <class T> unsigned match_any(T value) const { return by_rank(__match_any_sync(lanes_, value)); }

  template <class Label> coalesced_group lanes_with(Label label) const {
    return coalesced_group(__match_any_sync(lanes_, label));
  }

private:
  unsigned lane_of(unsigned rank) const {
    unsigned rest = lanes_;
    for (; rank != 0; --rank)
      rest &= rest - 1;
    return sycl::ctz(rest);
  }

  unsigned by_rank(unsigned some_lanes) const {
    unsigned ranks = 0;
    for (unsigned rest = lanes_, rank = 0; rest != 0; rest &= rest - 1, ++rank)
      ranks |= unsigned((some_lanes & rest & -rest) != 0) << rank;
    return ranks;
  }

  unsigned lanes_;
};

inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

inline coalesced_group labeled_partition(const coalesced_group &parent, int label) {
  return parent.lanes_with(label);
}
inline coalesced_group binary_partition(const coalesced_group &parent, bool side) {
  return parent.lanes_with(side);
}

/// A block, or lanes of a warp. A function that takes one serves both.
class thread_group {
public:
  thread_group(const thread_block & /*block*/) : lanes_(0) {}
  thread_group(const coalesced_group &lanes) : lanes_(lanes) {}
  template <unsigned Size, class Parent>
  thread_group(const thread_block_tile<Size, Parent> &tile) : lanes_(tile) {}

  void sync() const { is_block() ? thread_block::sync() : lanes_.sync(); }
  unsigned long long thread_rank() const { return is_block() ? local_rank() : lanes_.thread_rank(); }
  unsigned long long num_threads() const { return is_block() ? thread_block::size() : lanes_.size(); }
  unsigned long long size() const { return num_threads(); }

  friend thread_group tiled_partition(const thread_group &parent, unsigned size);

private:
  bool is_block() const { return lanes_.size() == 0; }

  coalesced_group lanes_;
};

inline thread_group tiled_partition(const thread_group &parent, unsigned size) {
  const coalesced_group warp =
      parent.is_block() ? coalesced_group(__ballot_sync(whole_warp, 1)) : parent.lanes_;
  return warp.lanes_with(warp.thread_rank() / size);
}

/// The group's threads share the work, and all of it is done at their next barrier.
template <class Group, class T>
void memcpy_async(const Group &group, T *to, const T *from, std::size_t bytes) {
  using unit = std::conditional_t<std::is_void_v<T>, char, T>;
  const std::size_t whole = bytes / sizeof(unit);
  for (std::size_t i = group.thread_rank(); i < whole; i += group.size())
    __builtin_memcpy(static_cast<unit *>(to) + i, static_cast<const unit *>(from) + i, sizeof(unit));
  for (std::size_t i = whole * sizeof(unit) + group.thread_rank(); i < bytes; i += group.size())
    reinterpret_cast<char *>(to)[i] = reinterpret_cast<const char *>(from)[i];
}
template <class Group> void wait(const Group &group) { group.sync(); }
template <unsigned Pending, class Group> void wait_prior(const Group &group) { group.sync(); }

} // namespace falx::cu::groups
