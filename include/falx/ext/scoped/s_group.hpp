// The groups and items of scoped parallelism.
//
// In code translated for a device, each logical item has a physical item to itself. In the portable entry one
// physical item does the work of a whole work-group with loops, so no barrier needs a fiber.
#pragma once

#include <falx/device/groups/group_functions.hpp>
#include <falx/primitives/item_scope.hpp>

namespace falx::detail {

/// The physical items of a scoped group.
template <sycl::memory_scope Level> struct scoped_team {
  using parallel =
      std::conditional_t<Level == sycl::memory_scope::work_group, work_group_team, sub_group_team>;

  /// A sub-group is a piece of a row. Where the device's are not, each item makes a sub-group of its own.
  FALX_HD static bool active() noexcept {
    return Level != sycl::memory_scope::work_item && primitive::in_image() &&
           (Level == sycl::memory_scope::work_group ||
            primitive::local_size(0) % primitive::sub_group_width() == 0);
  }

  FALX_HD static std::uint32_t rank() noexcept { return active() ? parallel::rank() : 0; }
  FALX_HD static std::uint32_t size() noexcept { return active() ? parallel::size() : 1; }
  FALX_HD static bool any(bool vote) noexcept { return active() ? parallel::any(vote) : vote; }
  FALX_HD static void barrier() noexcept {
    if (active())
      parallel::barrier();
    else if (!primitive::in_image())
      primitive::lone_barrier();
  }

  template <class T, class Op>
  FALX_HD static T reduce(const T &value, const Op &op, std::uint32_t count = size()) {
    return active() ? parallel::reduce(value, op, count) : value;
  }

  template <bool Inclusive, class T, class Op>
  FALX_HD static T scan(const T &value, const Op &op, const T *start, T *total = nullptr) {
    if (active())
      return parallel::template scan<Inclusive>(value, op, start, total);
    if (total)
      overwrite(*total, value);
    return !Inclusive ? *start : start ? T(op(*start, value)) : value;
  }
};

/// A box of logical items inside a work-group.
template <int D> struct scoped_box {
  sycl::group<D> whole; ///< Its local range is the logical one, and its local id the physical one.
  sycl::id<D> origin;
  sycl::range<D> extent;
  sycl::id<D> index; ///< Among the parts of its parent.
  sycl::range<D> siblings;
};

} // namespace falx::detail

namespace sycl {

template <int Dimensions> class s_item {
public:
  static constexpr int dimensions = Dimensions;

  FALX_HD range<Dimensions> get_global_range() const noexcept { return state_.whole.get_global_range(); }
  FALX_HD std::size_t get_global_range(int dimension) const noexcept { return get_global_range()[dimension]; }
  FALX_HD std::size_t get_global_linear_range() const noexcept { return get_global_range().size(); }
  FALX_HD id<Dimensions> get_global_id() const noexcept {
    return state_.whole.get_group_id() * state_.whole.get_local_range() + state_.local;
  }
  FALX_HD std::size_t get_global_id(int dimension) const noexcept { return get_global_id()[dimension]; }
  FALX_HD std::size_t get_global_linear_id() const noexcept {
    return falx::detail::linearize(get_global_id(), get_global_range());
  }

  FALX_HD range<Dimensions> get_innermost_local_range() const noexcept { return state_.extent; }
  FALX_HD std::size_t get_innermost_local_range(int dimension) const noexcept {
    return state_.extent[dimension];
  }
  FALX_HD std::size_t get_innermost_local_linear_range() const noexcept { return state_.extent.size(); }
  FALX_HD id<Dimensions> get_innermost_local_id() const noexcept { return state_.local - state_.origin; }
  FALX_HD std::size_t get_innermost_local_id(int dimension) const noexcept {
    return state_.local[dimension] - state_.origin[dimension];
  }
  FALX_HD std::size_t get_innermost_local_linear_id() const noexcept {
    return falx::detail::linearize(get_innermost_local_id(), state_.extent);
  }

  template <class Group> FALX_HD id<Dimensions> get_local_id(const Group &g) const noexcept {
    return g.get_logical_local_id(*this);
  }
  template <class Group> FALX_HD std::size_t get_local_id(const Group &g, int dimension) const noexcept {
    return get_local_id(g)[dimension];
  }
  template <class Group> FALX_HD std::size_t get_local_linear_id(const Group &g) const noexcept {
    return g.get_logical_local_linear_id(*this);
  }
  template <class Group> FALX_HD range<Dimensions> get_local_range(const Group &g) const noexcept {
    return g.get_logical_local_range();
  }
  template <class Group> FALX_HD std::size_t get_local_range(const Group &g, int dimension) const noexcept {
    return g.get_logical_local_range(dimension);
  }
  template <class Group> FALX_HD std::size_t get_local_linear_range(const Group &g) const noexcept {
    return g.get_logical_local_linear_range();
  }

private:
  friend struct falx::detail::access;
  FALX_HD s_item(const falx::detail::scoped_box<Dimensions> &box, const id<Dimensions> &local) noexcept
      : state_{box.whole, box.origin, box.extent, local} {}

  struct {
    group<Dimensions> whole;
    id<Dimensions> origin;
    range<Dimensions> extent;
    id<Dimensions> local; ///< In the work-group.
  } state_;
};

template <int Dimensions, memory_scope Level = memory_scope::work_group>
class s_group : public falx::detail::group_copies<falx::detail::scoped_team<Level>> {
  using team = falx::detail::scoped_team<Level>;
  using item_type = s_item<Dimensions>;

public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = Level;

  FALX_HD id_type get_group_id() const noexcept { return state_.index; }
  FALX_HD std::size_t get_group_id(int dimension) const noexcept { return state_.index[dimension]; }
  FALX_HD std::size_t operator[](int dimension) const noexcept { return state_.index[dimension]; }
  FALX_HD std::size_t get_group_linear_id() const noexcept {
    return falx::detail::linearize(state_.index, state_.siblings);
  }
  FALX_HD range_type get_group_range() const noexcept { return state_.siblings; }
  FALX_HD std::size_t get_group_range(int dimension) const noexcept { return state_.siblings[dimension]; }
  FALX_HD std::size_t get_group_linear_range() const noexcept { return state_.siblings.size(); }

  FALX_HD id_type get_logical_local_id(const item_type &item) const noexcept {
    return falx::detail::access::state(item).local - state_.origin;
  }
  FALX_HD std::size_t get_logical_local_id(const item_type &item, int dimension) const noexcept {
    return get_logical_local_id(item)[dimension];
  }
  FALX_HD std::size_t get_logical_local_linear_id(const item_type &item) const noexcept {
    return falx::detail::linearize(get_logical_local_id(item), state_.extent);
  }
  FALX_HD range_type get_logical_local_range() const noexcept { return state_.extent; }
  FALX_HD std::size_t get_logical_local_range(int dimension) const noexcept {
    return state_.extent[dimension];
  }
  FALX_HD std::size_t get_logical_local_linear_range() const noexcept { return state_.extent.size(); }

  FALX_HD id_type get_physical_local_id() const noexcept {
    return team::active() ? state_.whole.get_local_id() - state_.origin : id_type();
  }
  FALX_HD std::size_t get_physical_local_id(int dimension) const noexcept {
    return get_physical_local_id()[dimension];
  }
  FALX_HD std::size_t get_physical_local_linear_id() const noexcept { return team::rank(); }
  FALX_HD range_type get_physical_local_range() const noexcept {
    return team::active() ? state_.extent : range_type() + 1;
  }
  FALX_HD std::size_t get_physical_local_range(int dimension) const noexcept {
    return get_physical_local_range()[dimension];
  }
  FALX_HD std::size_t get_physical_local_linear_range() const noexcept { return team::size(); }
  FALX_HD bool leader() const noexcept { return team::rank() == 0; }

  // With an item these are logical, and so are the ranges. Without one they are physical.
  FALX_HD id_type get_local_id(const item_type &item) const noexcept { return get_logical_local_id(item); }
  FALX_HD std::size_t get_local_id(const item_type &item, int dimension) const noexcept {
    return get_logical_local_id(item, dimension);
  }
  FALX_HD std::size_t get_local_linear_id(const item_type &item) const noexcept {
    return get_logical_local_linear_id(item);
  }
  FALX_HD id_type get_local_id() const noexcept { return get_physical_local_id(); }
  FALX_HD std::size_t get_local_id(int dimension) const noexcept { return get_physical_local_id(dimension); }
  FALX_HD std::size_t get_local_linear_id() const noexcept { return team::rank(); }
  FALX_HD range_type get_local_range() const noexcept { return state_.extent; }
  FALX_HD std::size_t get_local_range(int dimension) const noexcept { return state_.extent[dimension]; }
  FALX_HD std::size_t get_local_linear_range() const noexcept { return state_.extent.size(); }

private:
  friend struct falx::detail::access;
  FALX_HD explicit s_group(const falx::detail::scoped_box<Dimensions> &box) noexcept : state_(box) {}

  falx::detail::scoped_box<Dimensions> state_;
};

} // namespace sycl

namespace falx::detail {

/// How many physical items there are varies, so only the algorithms whose results do not depend on it apply.
template <int Dimensions, sycl::memory_scope Level> struct team_for<sycl::s_group<Dimensions, Level>> {
  using joint = scoped_team<Level>;
};

} // namespace falx::detail
