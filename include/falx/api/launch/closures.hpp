// What a launch passes to the device, for each kind of kernel; see primitives/descriptor.hpp.
//
// `run_item` is what the plugin translates. `run_portable` is a plain loop that calls the kernel from one
// place, so that any compiler inlines and vectorises it. All of this is compiled once for every kernel of a
// program, so whatever can be shared lives elsewhere.
#pragma once

#include <falx/api/commands/handler.hpp>
#include <falx/api/launch/shape.hpp>
#include <falx/device/groups/nd_item.hpp>

// Below -O3, GCC vectorises only loops whose length it knows.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__NVCOMPILER) && defined(__OPTIMIZE__) &&           \
    !defined(__OPTIMIZE_SIZE__)
#define FALX_ITEM_LOOP                                                                                       \
  __attribute__((hot, optimize("vect-cost-model=dynamic", "peel-loops", "split-loops", "unswitch-loops")))
#else
#define FALX_ITEM_LOOP
#endif

namespace falx::detail {

template <int D> FALX_HD sycl::range<D> count_of(const abi::geometry &shape) {
  return from_axes<sycl::range<D>>(shape.count[0], shape.count[1], shape.count[2]);
}

template <class Item, int D>
FALX_HD Item make_item(const sycl::id<D> &index, const sycl::range<D> &extent, no_offset /*none*/) {
  return access::make<Item>(index, extent);
}
template <class Item, int D>
FALX_HD Item make_item(const sycl::id<D> &index, const sycl::range<D> &extent, const sycl::id<D> &offset) {
  return access::make<Item>(index + offset, extent, offset);
}

/// For `primitive::global_offset` in the portable entry.
template <int D> void publish_offset(const sycl::id<D> &offset) {
  for (int axis = 0; axis < abi::axes; ++axis)
    runtime::this_thread.global_offset[axis] = axis < D ? offset[D - 1 - axis] : 0;
}

/// Makes the items of a `runtime::row_entry`.
template <int D> class row_of_group {
public:
  sycl::nd_item<D> enter(std::size_t x, const sycl::id<D> &offset) const {
    runtime::this_thread.local_id[0] = static_cast<runtime::item_cursor>(x);
    sycl::id<D> local = group_.get_local_id();
    local[D - 1] = x;
    return access::make<sycl::nd_item<D>>(access::make<sycl::group<D>>(group_.get_group_id(),
                                                                       group_.get_group_range(), local,
                                                                       group_.get_local_range()),
                                          offset);
  }

  /// Whether the rest of the row has been given to fibers. This folds to false if the kernel calls no
  /// primitive.
  bool interrupted() const { return runtime::this_thread.mode != mode_; }

private:
  sycl::group<D> group_ = this_group<D>();
  runtime::group_mode mode_ = runtime::this_thread.mode;
};

inline namespace FALX_FLOW {

template <class Kernel> struct task_closure {
  static constexpr abi::kernel_kind kind = abi::kernel_kind::single_task;
  static constexpr int dimensions = 1;

  FALX_HD void run_item() const { kernel(); }

  static void run_portable(const void *closure, const abi::geometry * /*shape*/, std::uint64_t /*first*/,
                           std::uint64_t /*last*/, const abi::cpu_worker * /*worker*/) {
    static_cast<const task_closure *>(closure)->kernel();
  }

  Kernel kernel;
};

template <class Kernel, class Item, class Offset> struct range_closure {
  static constexpr abi::kernel_kind kind = abi::kernel_kind::range;
  static constexpr int dimensions = Item::dimensions;

  /// Both are by axis.
  FALX_HD void run_at(const std::uint64_t (&index)[abi::axes],
                      const std::uint64_t (&count)[abi::axes]) const {
    Item item = make_item<Item>(from_axes<sycl::id<dimensions>>(index[0], index[1], index[2]),
                                from_axes<sycl::range<dimensions>>(count[0], count[1], count[2]), offset);
    kernel(item);
  }

  FALX_HD void run_item() const {
    using namespace primitive;
    run_at({item_id(0), item_id(1), item_id(2)}, {item_count(0), item_count(1), item_count(2)});
  }

  FALX_ITEM_LOOP static void run_portable(const void *__restrict closure, const abi::geometry *shape,
                                          std::uint64_t first, std::uint64_t last,
                                          const abi::cpu_worker * /*worker*/) {
    const auto &self = *static_cast<const range_closure *>(closure);
    const sycl::range<dimensions> extent = count_of<dimensions>(*shape);
    for (row_cursor<dimensions> row(extent, first, last); row.left != 0; row.next())
      for (std::size_t x = row.begin, end = row.end(); x < end; ++x) {
        Item item = make_item<Item>(row.at(x), extent, self.offset);
        self.kernel(item);
      }
  }

  Kernel kernel;
  Offset offset;
};

template <class Kernel, int D> struct nd_range_closure {
  static constexpr abi::kernel_kind kind = abi::kernel_kind::nd_range;
  static constexpr int dimensions = D;

  FALX_HD void run_item() const {
    auto item = access::make<sycl::nd_item<D>>(this_group<D>(), offset);
    kernel(item);
  }

  FALX_ITEM_LOOP static void run_row(const void *__restrict closure, std::uint32_t first,
                                     std::uint32_t last) {
    const auto &self = *static_cast<const nd_range_closure *>(closure);
    const row_of_group<D> row;
    auto item = row.enter(first, self.offset); // If its life ended in the loop, GCC would not vectorise that.
    for (std::size_t x = first; x < last; ++x) {
      item = row.enter(x, self.offset);
      self.kernel(item);
      if (row.interrupted())
        return;
    }
  }

  static void run_portable(const void *closure, const abi::geometry *shape, std::uint64_t first,
                           std::uint64_t last, const abi::cpu_worker * /*worker*/) {
    publish_offset(static_cast<const nd_range_closure *>(closure)->offset);
    runtime::run_groups(closure, shape, first, last, &run_row);
  }

  sycl::id<D> offset; ///< First in every closure of this kind, where the plugin can find it.
  Kernel kernel;
};

/// The launch has groups of one item, which loops over the items that the user sees.
template <class Kernel, int D> struct hierarchical_closure {
  static constexpr abi::kernel_kind kind = abi::kernel_kind::hierarchical;
  static constexpr int dimensions = D;

  FALX_HD void run_group(const sycl::id<D> &index, const sycl::range<D> &count) const {
    auto group = access::make<sycl::group<D>>(index, count, sycl::id<D>(), local);
    kernel(group);
  }

  FALX_HD void run_item() const { run_group(this_group_id<D>(), this_group_range<D>()); }

  FALX_ITEM_LOOP static void run_portable(const void *__restrict closure, const abi::geometry *shape,
                                          std::uint64_t first, std::uint64_t last,
                                          const abi::cpu_worker * /*worker*/) {
    const sycl::range<D> count = count_of<D>(*shape);
    for (; first < last; ++first)
      static_cast<const hierarchical_closure *>(closure)->run_group(delinearize(first, count), count);
  }

  sycl::range<D> local; ///< First, where a backend can find it.
  Kernel kernel;
};

} // namespace FALX_FLOW
} // namespace falx::detail
