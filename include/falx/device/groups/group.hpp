// The work-group of the calling item. It holds its ids as values, so that any compiler sees through them.
#pragma once

#include <falx/device/basics/memory_order.hpp>
#include <falx/device/groups/device_event.hpp>
#include <falx/device/index/h_item.hpp>
#include <falx/primitives/item_scope.hpp>

namespace falx::detail {

/// Calls `visit` with each id of `extent`, in linear order.
template <int D, class Visit>
FALX_HD FALX_INLINE void for_each_id(const sycl::range<D> extent, const Visit &visit) {
  for (std::size_t z = 0; z < (D > 2 ? extent[0] : 1); ++z)
    for (std::size_t y = 0; y < (D > 1 ? extent[D > 2] : 1); ++y)
      for (std::size_t x = 0; x < extent[D - 1]; ++x)
        visit(from_axes<sycl::id<D>>(x, y, z));
}

} // namespace falx::detail

namespace sycl {

template <int Dimensions = 1> class group : public falx::detail::group_copies<> {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group() = delete;

  FALX_HD id_type get_group_id() const noexcept { return id_; }
  FALX_HD std::size_t get_group_id(int dimension) const noexcept { return id_[dimension]; }
  FALX_HD std::size_t operator[](int dimension) const noexcept { return id_[dimension]; }
  FALX_HD id_type get_local_id() const noexcept { return local_id_; }
  FALX_HD std::size_t get_local_id(int dimension) const noexcept { return local_id_[dimension]; }
  FALX_HD range_type get_local_range() const noexcept { return local_range_; }
  FALX_HD std::size_t get_local_range(int dimension) const noexcept { return local_range_[dimension]; }
  FALX_HD range_type get_group_range() const noexcept { return range_; }
  FALX_HD std::size_t get_group_range(int dimension) const noexcept { return range_[dimension]; }
  FALX_HD range_type get_max_local_range() const noexcept { return local_range_; }

  FALX_HD std::size_t get_group_linear_id() const noexcept { return falx::detail::linearize(id_, range_); }
  FALX_HD std::size_t get_local_linear_id() const noexcept {
    return falx::detail::linearize(local_id_, local_range_);
  }
  FALX_HD std::size_t get_group_linear_range() const noexcept { return range_.size(); }
  FALX_HD std::size_t get_local_linear_range() const noexcept { return local_range_.size(); }
  FALX_HD bool leader() const noexcept { return get_local_linear_id() == 0; }

  // The spellings of SYCL 1.2.1.
  FALX_HD id_type get_id() const noexcept { return id_; }
  FALX_HD std::size_t get_id(int dimension) const noexcept { return id_[dimension]; }
  FALX_HD std::size_t get_linear_id() const noexcept { return get_group_linear_id(); }
  FALX_HD range_type get_global_range() const noexcept { return range_ * local_range_; }
  FALX_HD std::size_t get_global_range(int dimension) const noexcept {
    return range_[dimension] * local_range_[dimension];
  }

  template <class Function> FALX_HD void parallel_for_work_item(const Function &function) const noexcept {
    if (falx::primitive::on_gpu())
      return share_items(function, [&](const Function &own, const id_type &local) {
        own(member(local, local_range_, local));
      });
    falx::detail::for_each_id(local_range_,
                              [&](const id_type &local) { function(member(local, local_range_, local)); });
    falx::primitive::lone_barrier();
  }

  template <class Function>
  FALX_HD void parallel_for_work_item(range_type logical_range, const Function &function) const noexcept {
    // The logical items of one physical item share its private memory, so they stay on one thread.
    if (falx::primitive::on_gpu())
      return share_items(function, [&](const Function &own, const id_type &physical) {
        range_type turns = logical_range;
        for (int d = 0; d < Dimensions; ++d)
          turns[d] = (logical_range[d] + local_range_[d] - 1 - physical[d]) / local_range_[d];
        falx::detail::for_each_id(turns, [&](const id_type &turn) {
          own(member(physical + turn * local_range_, logical_range, physical));
        });
      });
    falx::detail::for_each_id(logical_range, [&](const id_type &logical) {
      function(member(logical, logical_range, logical % local_range_));
    });
    falx::primitive::lone_barrier();
  }

  FALX_HD friend bool operator==(const group &lhs, const group &rhs) noexcept {
    return lhs.id_ == rhs.id_ && lhs.range_ == rhs.range_ && lhs.local_range_ == rhs.local_range_;
  }
  FALX_HD friend bool operator!=(const group &lhs, const group &rhs) noexcept { return !(lhs == rhs); }

private:
  friend struct falx::detail::access;
  FALX_HD group(const id_type &index, const range_type &count, const id_type &local_id,
                const range_type &local_range) noexcept
      : id_(index), range_(count), local_id_(local_id), local_range_(local_range) {}

  /// Visits the physical items of this thread. With its own copy of `function`, the optimiser sees which
  /// variables the captures refer to.
  template <class Function, class Visit>
  FALX_HD void share_items(const Function &function, Visit visit) const {
    const std::conditional_t<std::is_class_v<Function> && std::is_trivially_copy_constructible_v<Function>,
                             Function, const Function &>
        own = function;
    const range_type size = local_range_;
    for (std::uint32_t i = falx::primitive::enter_items(reinterpret_cast<const void *>(&function));
         i < size.size(); i += falx::primitive::item_threads())
      visit(own, falx::detail::delinearize(i, size));
    falx::primitive::leave_items();
  }

  FALX_HD h_item<Dimensions> member(const id_type &logical, const range_type &logical_range,
                                    const id_type &physical) const noexcept {
    using falx::detail::access;
    using part = item<Dimensions, false>;
    return access::make<h_item<Dimensions>>(
        access::make<part>(id_ * local_range_ + physical, get_global_range()),
        access::make<part>(logical, logical_range), access::make<part>(physical, local_range_));
  }

  id_type id_;
  range_type range_;
  id_type local_id_;
  range_type local_range_;
};

} // namespace sycl

namespace falx::detail {

template <int D> FALX_HD inline sycl::id<D> this_group_id() noexcept {
  return from_axes<sycl::id<D>>(primitive::group_id(0), primitive::group_id(1), primitive::group_id(2));
}

template <int D> FALX_HD inline sycl::range<D> this_group_range() noexcept {
  return from_axes<sycl::range<D>>(primitive::group_count(0), primitive::group_count(1),
                                   primitive::group_count(2));
}

template <int D> FALX_HD inline sycl::group<D> this_group() noexcept {
  using namespace primitive;
  return access::make<sycl::group<D>>(this_group_id<D>(), this_group_range<D>(),
                                      from_axes<sycl::id<D>>(local_id(0), local_id(1), local_id(2)),
                                      from_axes<sycl::range<D>>(local_size(0), local_size(1), local_size(2)));
}

} // namespace falx::detail
