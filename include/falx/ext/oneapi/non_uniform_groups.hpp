// sycl_ext_oneapi_non_uniform_groups and sycl_ext_oneapi_tangle: groups of some of the items of a sub-group.
// The extension's earlier names are here too, since DPC++ 2025 has only those.
#pragma once

#include <falx/device/groups/nd_item.hpp>
#include <falx/device/groups/part_team.hpp>
#include <falx/primitives/tangle.hpp>

namespace falx::detail {

/// What all such groups answer.
template <class Lanes> class lane_group {
public:
  using id_type = sycl::id<1>;
  using range_type = sycl::range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr sycl::memory_scope fence_scope = sycl::memory_scope::sub_group;

  FALX_HD id_type get_group_id() const noexcept { return index_; }
  FALX_HD id_type get_local_id() const noexcept { return state_.rank(); }
  FALX_HD range_type get_group_range() const noexcept { return siblings_; }
  FALX_HD range_type get_local_range() const noexcept { return state_.size(); }

  FALX_HD linear_id_type get_group_linear_id() const noexcept { return index_; }
  FALX_HD linear_id_type get_local_linear_id() const noexcept { return state_.rank(); }
  FALX_HD linear_id_type get_group_linear_range() const noexcept { return siblings_; }
  FALX_HD linear_id_type get_local_linear_range() const noexcept { return state_.size(); }
  FALX_HD bool leader() const noexcept { return state_.rank() == 0; }

protected:
  friend struct access;
  FALX_HD lane_group(Lanes lanes, std::uint32_t index, std::uint32_t siblings) noexcept
      : state_{lanes}, index_(index), siblings_(siblings) {}

private:
  part_team<Lanes> state_;
  std::uint32_t index_, siblings_;
};

template <class Group>
inline constexpr bool is_lanes_v =
    std::is_same_v<Group, sycl::sub_group> || is_part_of_sub_group<team_of<Group>>;

/// The lanes of `parent` that give the same answer as the caller.
template <class Parent> FALX_HD scattered_lanes lanes_alike(const Parent &parent, bool answer) {
  sycl::group_barrier(parent);
  if constexpr (std::is_same_v<Parent, sycl::sub_group>) {
    const lane_mask ayes = detail::ayes(answer);
    return {answer ? ayes : ~ayes & first_lanes(parent.get_local_linear_range())};
  } else {
    const lane_mask ayes = access::state(parent).ballot(answer);
    return {answer ? ayes : ~ayes & access::state(parent).mask()};
  }
}

FALX_HD inline lane_mask all_lanes() noexcept { return first_lanes(sub_group_size()); }

/// The vote that `primitive::tangled_lanes` describes. It finds the least place one bit at a time.
FALX_HD inline lane_mask lanes_to_go_next(lane_mask &present, std::uint32_t place,
                                          std::uint32_t place_bits) noexcept {
  present = ayes_among(present, place != 0);
  if (place == 0)
    return 1;
  lane_mask first = present;
  for (std::uint32_t bit = 1U << place_bits >> 1; bit != 0; bit >>= 1)
    if (const lane_mask earlier = first & ayes_among(present, (place & bit) == 0))
      first = earlier;
  return (first >> primitive::lane() & 1) != 0 ? first : 0;
}

} // namespace falx::detail

#define FALX_LANE_GROUP(name, Lanes, parameters, ...)                                                        \
  namespace sycl::ext::oneapi::experimental {                                                                \
  template <FALX_EXPAND parameters> class name : public falx::detail::lane_group<falx::detail::Lanes> {      \
    using name::lane_group::lane_group;                                                                      \
  };                                                                                                         \
  template <FALX_EXPAND parameters> struct is_user_constructed_group<name<__VA_ARGS__>> : std::true_type {}; \
  }                                                                                                          \
  template <FALX_EXPAND parameters>                                                                          \
  struct sycl::is_group<sycl::ext::oneapi::experimental::name<__VA_ARGS__>> : std::true_type {};             \
  template <FALX_EXPAND parameters>                                                                          \
  struct falx::detail::team_for<sycl::ext::oneapi::experimental::name<__VA_ARGS__>> {                        \
    using type = part_team<Lanes>;                                                                           \
    using joint = type;                                                                                      \
  };
#define FALX_EXPAND(...) __VA_ARGS__

namespace sycl::ext::oneapi::experimental {

template <class T> struct is_fixed_topology_group : std::false_type {};
template <int Dimensions> struct is_fixed_topology_group<sycl::group<Dimensions>> : std::true_type {};
template <> struct is_fixed_topology_group<sycl::sub_group> : std::true_type {};
template <int Dimensions> struct is_fixed_topology_group<root_group<Dimensions>> : std::true_type {};
template <class T> inline constexpr bool is_fixed_topology_group_v = is_fixed_topology_group<T>::value;

template <class T> struct is_user_constructed_group : std::false_type {};
template <class T> inline constexpr bool is_user_constructed_group_v = is_user_constructed_group<T>::value;

} // namespace sycl::ext::oneapi::experimental

FALX_LANE_GROUP(fragment, scattered_lanes, (class Parent), Parent)
FALX_LANE_GROUP(ballot_group, scattered_lanes, (class Parent), Parent)
FALX_LANE_GROUP(tangle, scattered_lanes, (class Parent), Parent)
FALX_LANE_GROUP(chunk, adjacent_lanes<Size>, (std::size_t Size, class Parent), Size, Parent)
#undef FALX_LANE_GROUP
#undef FALX_EXPAND

namespace sycl::ext::oneapi::experimental {

template <class Parent, std::enable_if_t<falx::detail::is_lanes_v<Parent>, int> = 0>
FALX_HD fragment<Parent> binary_partition(Parent parent, bool predicate) {
  return falx::detail::access::make<fragment<Parent>>(falx::detail::lanes_alike(parent, predicate), predicate,
                                                      2);
}

template <std::size_t Size, class Parent, std::enable_if_t<falx::detail::is_lanes_v<Parent>, int> = 0>
FALX_HD chunk<Size, Parent> chunked_partition(Parent parent) {
  static_assert(Size != 0 && (Size & (Size - 1)) == 0 && Size <= falx::abi::max_sub_group_size,
                "the size of a chunk is a power of two, up to 64");
  static_assert(!std::is_base_of_v<falx::detail::lane_group<falx::detail::scattered_lanes>, Parent>,
                "only a sub-group or a chunk can be cut into chunks");
  sycl::group_barrier(parent);
  return falx::detail::access::make<chunk<Size, Parent>>(falx::detail::adjacent_lanes<Size>(),
                                                         parent.get_local_linear_id() / Size,
                                                         parent.get_local_linear_range() / Size);
}

template <class Parent, std::enable_if_t<std::is_same_v<Parent, sycl::sub_group>, int> = 0>
FALX_HD tangle<Parent> entangle(Parent /*parent*/) {
#if !defined(FALX_FLOW_COMPILER) && !defined(__clang_analyzer__) // clang-tidy does not know the flow.
  static_assert(sizeof(Parent) == 0, "only the compiler flow knows which work-items took the same path; use "
                                     "that flow, or binary_partition");
#endif
  const falx::detail::scattered_lanes lanes{
      falx::primitive::tangled_lanes(falx::detail::all_lanes, falx::detail::lanes_to_go_next)};
  falx::primitive::barrier_among(falx::detail::lower_lanes(lanes.mask()));
  return falx::detail::access::make<tangle<Parent>>(lanes, 0, 1);
}

namespace this_work_item {

template <class Group = fragment<sycl::sub_group>> FALX_HD Group get_opportunistic_group() {
  return falx::detail::access::make<Group>(falx::detail::scattered_lanes{falx::detail::present_lanes()}, 0,
                                           1);
}

} // namespace this_work_item

// The earlier names.

namespace this_kernel {
using this_work_item::get_opportunistic_group;
} // namespace this_kernel

using opportunistic_group = fragment<sycl::sub_group>;
template <std::size_t Size, class Parent> using fixed_size_group = chunk<Size, Parent>;
template <class Parent> using tangle_group = tangle<Parent>;

template <class Parent, std::enable_if_t<falx::detail::is_lanes_v<Parent>, int> = 0>
FALX_HD ballot_group<Parent> get_ballot_group(Parent parent, bool predicate) {
  return falx::detail::access::make<ballot_group<Parent>>(falx::detail::lanes_alike(parent, predicate),
                                                          predicate, 2);
}
template <std::size_t Size, class Parent> FALX_HD chunk<Size, Parent> get_fixed_size_group(Parent parent) {
  return experimental::chunked_partition<Size>(parent);
}
template <class Parent> FALX_HD tangle<Parent> get_tangle_group(Parent parent) {
  return experimental::entangle(parent);
}

} // namespace sycl::ext::oneapi::experimental
