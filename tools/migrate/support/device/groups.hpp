#pragma once

#include "warps.hpp"

// Cooperative groups: blocks, and tiles of up to a warp. The tiles of a warp must make their calls together.

namespace cu::groups {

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

template <unsigned Size, class Parent = void> class thread_block_tile {
  static_assert(Size <= warp_size, "a tile must fit in a sub-group");

public:
  explicit thread_block_tile(unsigned parent_size) : parent_size_(parent_size) {}

  static void sync() { sycl::group_barrier(sub_group()); }
  static unsigned thread_rank() { return lane() % Size; }
  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }
  unsigned meta_group_rank() const { return local_rank() % parent_size_ / Size; }
  unsigned meta_group_size() const { return (parent_size_ + Size - 1) / Size; }

  template <class T> static T shfl(T value, int source) { return cu::shuffle(value, source, Size); }
  template <class T> static T shfl_up(T value, unsigned delta) { return cu::shuffle_up(value, delta, Size); }
  template <class T> static T shfl_down(T value, unsigned delta) {
    return cu::shuffle_down(value, delta, Size);
  }
  template <class T> static T shfl_xor(T value, unsigned bits) { return cu::shuffle_xor(value, bits, Size); }

  static unsigned ballot(bool vote) { return own_lanes(cu::ballot(vote)); }
  static int any(bool vote) { return ballot(vote) != 0; }
  static int all(bool vote) { return ballot(!vote) == 0; }
  template <class T> static unsigned match_any(T value) { return own_lanes(cu::match_any(value)); }

private:
  static unsigned own_lanes(unsigned lanes) { return lanes >> (lane() - thread_rank()) & ~0U >> (32 - Size); }

  unsigned parent_size_;
};

inline thread_block this_thread_block() { return {}; }

template <unsigned Size, class Parent> thread_block_tile<Size> tiled_partition(const Parent &parent) {
  return thread_block_tile<Size>(parent.size());
}

template <class Group> void sync(const Group &group) { group.sync(); }

using sycl::bit_and, sycl::bit_or, sycl::bit_xor, sycl::plus;
template <class T> using less = sycl::minimum<T>;
template <class T> using greater = sycl::maximum<T>;

template <unsigned Size, class Parent, class T, class Combine>
T reduce(const thread_block_tile<Size, Parent> &tile, T value, Combine combine) {
  return tile.shfl(cu::reduce_lanes(value, combine, Size, Size), 0);
}

template <unsigned Size, class Parent, class T, class Combine = plus<T>>
T inclusive_scan(const thread_block_tile<Size, Parent> & /*tile*/, T value, Combine combine = {}) {
  return cu::scan_lanes(value, combine, Size);
}

template <unsigned Size, class Parent, class T, class Combine = plus<T>>
T exclusive_scan(const thread_block_tile<Size, Parent> &tile, T value, Combine combine = {}) {
  const T before = tile.shfl_up(cu::scan_lanes(value, combine, Size), 1);
  return tile.thread_rank() == 0 ? T() : before;
}

} // namespace cu::groups
