// sycl_khr_group_interface: one short interface to work-groups, sub-groups and single items.
#pragma once

#include <falx/device/groups/group.hpp>
#include <falx/device/groups/sub_group.hpp>

#if __cplusplus >= 202302L && __has_include(<mdspan>)
#include <mdspan>
#endif

namespace falx::detail {

/// What `khr::work_group` and `khr::sub_group` share. `Group` is the class of SYCL 2020 that they stand for.
template <class Group> class group_view {
public:
  using id_type = typename Group::id_type;
  using linear_id_type = typename Group::linear_id_type;
  using range_type = typename Group::range_type;
  using size_type = linear_id_type;
  static constexpr int dimensions = Group::dimensions;
  static constexpr sycl::memory_scope fence_scope = Group::fence_scope;

  FALX_HD operator Group() const noexcept { return state_; }

  FALX_HD id_type id() const noexcept { return state_.get_group_id(); }
  FALX_HD linear_id_type linear_id() const noexcept { return state_.get_group_linear_id(); }
  FALX_HD range_type range() const noexcept { return state_.get_group_range(); }
  FALX_HD size_type size() const noexcept { return state_.get_local_linear_range(); }

#ifdef __cpp_lib_mdspan
  using extents_type = std::dextents<size_type, dimensions>;
  FALX_HD size_type extent(std::size_t r) const noexcept { return state_.get_local_range()[r]; }
  FALX_HD extents_type extents() const noexcept {
    return [&]<std::size_t... R>(std::index_sequence<R...>) {
      return extents_type(extent(R)...);
    }(std::make_index_sequence<dimensions>());
  }
  static constexpr std::size_t rank() noexcept { return dimensions; }
  static constexpr std::size_t rank_dynamic() noexcept { return dimensions; }
  static constexpr std::size_t static_extent(std::size_t /*r*/) noexcept { return std::dynamic_extent; }
#endif

  FALX_HD friend bool operator==(const group_view &lhs, const group_view &rhs) noexcept {
    return lhs.state_ == rhs.state_;
  }
  FALX_HD friend bool operator!=(const group_view &lhs, const group_view &rhs) noexcept {
    return !(lhs == rhs);
  }

protected:
  friend struct access;
  FALX_HD explicit group_view(const Group &viewed) noexcept : state_(viewed) {}

  Group state_;
};

} // namespace falx::detail

namespace sycl::khr {

template <int Dimensions = 1> class work_group : public falx::detail::group_view<group<Dimensions>> {
public:
  FALX_HD work_group(const group<Dimensions> &g) noexcept : falx::detail::group_view<group<Dimensions>>(g) {}
};

class sub_group : public falx::detail::group_view<sycl::sub_group> {
public:
  FALX_HD sub_group(const sycl::sub_group &sg) noexcept : group_view(sg) {}
  FALX_HD size_type max_size() const noexcept { return falx::primitive::sub_group_width(); }
};

template <class ParentGroup> class member_item {
public:
  using id_type = typename ParentGroup::id_type;
  using linear_id_type = typename ParentGroup::linear_id_type;
  using range_type = typename ParentGroup::range_type;
  using size_type = typename ParentGroup::size_type;
  static constexpr int dimensions = ParentGroup::dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_item;

  FALX_HD id_type id() const noexcept { return id_; }
  FALX_HD linear_id_type linear_id() const noexcept {
    return static_cast<linear_id_type>(falx::detail::linearize(id_, range_));
  }
  FALX_HD range_type range() const noexcept { return range_; }
  FALX_HD constexpr size_type size() const noexcept { return 1; }

#ifdef __cpp_lib_mdspan
  using extents_type = std::conditional_t<
      dimensions == 1, std::extents<size_type, 1>,
      std::conditional_t<dimensions == 2, std::extents<size_type, 1, 1>, std::extents<size_type, 1, 1, 1>>>;
  constexpr extents_type extents() const noexcept { return {}; }
  constexpr size_type extent(std::size_t /*r*/) const noexcept { return 1; }
  static constexpr std::size_t rank() noexcept { return dimensions; }
  static constexpr std::size_t rank_dynamic() noexcept { return 0; }
  static constexpr std::size_t static_extent(std::size_t /*r*/) noexcept { return 1; }
#endif

  FALX_HD friend bool operator==(const member_item &lhs, const member_item &rhs) noexcept {
    return lhs.id_ == rhs.id_ && lhs.range_ == rhs.range_;
  }
  FALX_HD friend bool operator!=(const member_item &lhs, const member_item &rhs) noexcept {
    return !(lhs == rhs);
  }

private:
  friend struct falx::detail::access;
  FALX_HD member_item(const id_type &index, const range_type &extent) noexcept : id_(index), range_(extent) {}

  id_type id_;
  range_type range_;
};

template <class Group, class = typename Group::size_type,
          std::enable_if_t<Group::fence_scope != memory_scope::work_item, int> = 0>
FALX_HD member_item<Group> get_member_item(const Group &g) noexcept {
  const auto &viewed = falx::detail::access::state(g);
  return falx::detail::access::make<member_item<Group>>(viewed.get_local_id(), viewed.get_local_range());
}

template <class Group> FALX_HD bool leader_of(const Group &g) noexcept {
  if constexpr (Group::fence_scope == memory_scope::work_item)
    return true;
  else
    return falx::detail::access::state(g).leader();
}

} // namespace sycl::khr
