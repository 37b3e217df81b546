// The closures of kernels with reductions. Either kind runs as one launch of as many work-groups as keep the
// device busy. Each does a share of the work with its sums in registers, and then concludes the reductions.
#pragma once

#include <falx/api/launch/closures.hpp>
#include <falx/device/reduction/variable_set.hpp>

namespace falx::detail {

/// The contiguous share of one group.
struct share_of {
  FALX_HD share_of(const runtime::work_split &split, std::uint64_t group)
      : first(group * split.share),
        last(split.total - first < split.share ? split.total : first + split.share) {}
  std::uint64_t first, last;
};

/// Adds two ids as numbers whose digits are their dimensions.
template <int D>
FALX_HD void advance(sycl::id<D> &index, const sycl::id<D> &step, const sycl::range<D> &extent) {
  index += step;
  for (int d = D - 1; d > 0; --d)
    if (index[d] >= extent[d]) {
      index[d] -= extent[d];
      ++index[d - 1];
    }
}

inline namespace FALX_FLOW {

template <class Kernel, class Item, class Variables> struct reducing_range_closure {
  static constexpr abi::kernel_kind kind = abi::kernel_kind::nd_range;
  static constexpr int dimensions = 1;
  static constexpr int rank = Item::dimensions;
  using sums = typename Variables::sums;

  FALX_HD void visit(const sycl::id<rank> &index, sums &held) const {
    Item item = access::make<Item>(index, extent);
    variables.call(kernel, item, held);
  }

  /// Neighbouring threads take neighbouring items. A long range goes in tiles, whose loads have constant
  /// offsets and are in flight together.
  FALX_HD void stride_over_grid(sums &held) const {
    constexpr std::uint64_t size = abi::range_block_size;
    const std::uint64_t step = split.groups * size;
    std::uint64_t i = primitive::group_id(0) * size + primitive::local_id(0);
    if constexpr (rank == 1) {
      constexpr std::uint64_t in_flight = 4, tile = in_flight * size;
      const std::uint64_t tiles = split.total >= in_flight * step ? split.total / tile : 0;
      for (std::uint64_t next = primitive::group_id(0); next < tiles; next += split.groups)
        for (std::uint64_t k = 0; k < in_flight; ++k)
          visit(next * tile + k * size + primitive::local_id(0), held);
      for (i += tiles * tile; i < split.total; i += step)
        visit(i, held);
    } else if (i < split.total) {
      const sycl::id<rank> digits = delinearize(step, extent);
      for (sycl::id<rank> index = delinearize(i, extent); i < split.total;
           i += step, advance(index, digits, extent))
        visit(index, held);
    }
  }

  /// The loops are the same in all lanes, so a vectoriser sees consecutive ids.
  FALX_HD void sweep_share(sums &held) const {
    const share_of share(split, primitive::group_id(0));
    for (row_cursor<rank> row(extent, share.first, share.last); row.left != 0; row.next())
      for (std::size_t base = row.begin, end = row.end(); base < end; base += primitive::local_size(0))
        if (const std::size_t x = base + primitive::local_id(0); x < end)
          visit(row.at(x), held);
  }

  /// A driver for CPUs may run a GPU's image too, and its work-groups then have one sub-group.
  FALX_HD bool has_whole_blocks() const {
    return primitive::on_gpu() && (primitive::on_cuda() || split.group_size == abi::range_block_size);
  }

  FALX_HD void run_item() const {
    sums held;
    variables.template start<work_group_team>(held, primitive::group_id(0));
    if (has_whole_blocks())
      stride_over_grid(held);
    else
      sweep_share(held);
    variables.template conclude<work_group_team>(held, primitive::group_id(0), split.groups);
  }

  /// Consecutive items add to different sums, so the loop vectorises without reordering any arithmetic.
  FALX_ITEM_LOOP static void run_portable(const void *__restrict closure, const abi::geometry * /*shape*/,
                                          std::uint64_t group, std::uint64_t last,
                                          const abi::cpu_worker * /*worker*/) {
    constexpr std::size_t most_lanes = Variables::row_bytes <= 32 ? 128 : 1;
    const auto &self = *static_cast<const reducing_range_closure *>(closure);
    const std::size_t lanes = self.split.share < 8 * most_lanes ? (most_lanes + 7) / 8 : most_lanes;
    for (; group < last; ++group) {
      sums held[most_lanes];
      for (std::size_t k = 0; k < lanes; ++k)
        self.variables.template start<solo_team>(held[k], group);
      const share_of share(self.split, group);
      for (row_cursor<rank> row(self.extent, share.first, share.last); row.left != 0; row.next())
        for (std::size_t base = row.begin, end = row.end(); base < end; base += lanes)
          for (std::size_t k = 0, count = end - base < lanes ? end - base : lanes; k < count; ++k)
            self.visit(row.at(base + k), held[k]);
      for (std::size_t k = 1; k < lanes; ++k)
        self.variables.merge(held[0], held[k]);
      self.variables.template conclude<solo_team>(held[0], group, self.split.groups);
    }
  }

  sycl::id<1> offset; ///< Zero; see `nd_range_closure`.
  Kernel kernel;
  sycl::range<rank> extent;
  Variables variables;
  runtime::work_split split;
};

/// One group of the launch plays several of the user's work-groups in turn.
template <class Kernel, int D, class Variables> struct reducing_nd_range_closure {
  static constexpr abi::kernel_kind kind = abi::kernel_kind::nd_range;
  static constexpr int dimensions = D;
  using sums = typename Variables::sums;

  FALX_HD void run_item() const {
    const sycl::group<D> actual = this_group<D>();
    const std::uint64_t group = actual.get_group_linear_id();
    const share_of share(split, group);
    const bool strided = primitive::on_gpu();
    sums held;
    variables.template start<work_group_team>(held, group);
    for (std::uint64_t i = strided ? group : share.first; i < (strided ? split.total : share.last);
         i += strided ? split.groups : 1) {
      auto item = access::make<sycl::nd_item<D>>(access::make<sycl::group<D>>(delinearize(i, extent), extent,
                                                                              actual.get_local_id(),
                                                                              actual.get_local_range()),
                                                 offset);
      variables.call(kernel, item, held);
      primitive::barrier(); // The next work-group has the same local memory.
    }
    variables.template conclude<work_group_team>(held, group, split.groups);
  }

  /// The items of a thread never run at once, so they all add to the same sums.
  struct thread_state {
    const reducing_nd_range_closure *self;
    sums *held;
  };

  FALX_ITEM_LOOP static void run_row(const void *state, std::uint32_t first, std::uint32_t last) {
    const auto [self, held] = *static_cast<const thread_state *>(state);
    const row_of_group<D> row;
    for (std::size_t x = first; x < last; ++x) {
      auto item = row.enter(x, self->offset);
      self->variables.call(self->kernel, item, *held);
      if (row.interrupted())
        return;
    }
  }

  static void run_portable(const void *closure, const abi::geometry *shape, std::uint64_t group,
                           std::uint64_t last, const abi::cpu_worker * /*worker*/) {
    const auto &self = *static_cast<const reducing_nd_range_closure *>(closure);
    publish_offset(self.offset);
    abi::geometry users = *shape;
    for (int axis = 0; axis < abi::axes; ++axis)
      users.count[axis] = along_axis(self.extent, axis);
    for (; group < last; ++group) {
      sums held;
      self.variables.template start<solo_team>(held, group);
      const thread_state state{&self, &held};
      if (const share_of share(self.split, group); share.first != share.last)
        runtime::run_groups(&state, &users, share.first, share.last, &run_row);
      self.variables.template conclude<solo_team>(held, group, self.split.groups);
    }
  }

  sycl::id<D> offset;
  Kernel kernel;
  sycl::range<D> extent; ///< Of the user's work-groups.
  Variables variables;
  runtime::work_split split;
};

} // namespace FALX_FLOW
} // namespace falx::detail
