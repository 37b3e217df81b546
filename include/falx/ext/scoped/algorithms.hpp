// Group algorithms over the private memory of a scoped group's logical items.
#pragma once

#include <falx/device/groups/group_algorithms.hpp>
#include <falx/ext/scoped/memory_environment.hpp>

namespace falx::detail {

struct is_true {
  template <class T> FALX_HD bool operator()(const T &value) const { return static_cast<bool>(value); }
};

/// Combines `read(item)` over the logical items.
template <class T, class Group, class Read, class Op>
FALX_HD T reduce_items(const Group &g, const Read &read, const Op &op) {
  const scoped_box<Group::dimensions> &box = access::state(g);
  using item = sycl::s_item<Group::dimensions>;
  T sum = read(access::make<item>(box, primitive::in_image() ? box.whole.get_local_id() : box.origin));
  if (primitive::in_image())
    return joint_team_of<Group>::reduce(sum, op);
  if constexpr (sycl::has_known_identity_v<Op, T>)
    sum = identity_value<Op, T>(); // Spares the loop a test.
  sycl::distribute_items(g, [&](const item &member) {
    if (sycl::has_known_identity_v<Op, T> || member.get_innermost_local_linear_id() != 0)
      overwrite<T>(sum, op(sum, read(member)));
  });
  return sum;
}

template <bool Inclusive, class Group, class Memory, class T, class Op>
FALX_HD void scan_items(const Group &g, Memory &x, Memory &result, const T &init, const Op &op) {
  T carry = init;
  sycl::distribute_items(g, [&](const auto &member) {
    T total = x(member);
    overwrite(result(member), joint_team_of<Group>::template scan<Inclusive>(T(total), op, &carry));
    if (!primitive::in_image())
      overwrite<T>(carry, op(carry, total));
  });
}

} // namespace falx::detail

namespace sycl {

#define FALX_SCOPED class T, class Owner, int D, memory_scope Level

template <FALX_SCOPED, class Op>
FALX_HD T reduce_over_group(const s_group<D, Level> &g, s_private_memory<T, Owner> &x, Op op) {
  return falx::detail::reduce_items<T>(g, [&](const s_item<D> &item) { return x(item); }, op);
}
template <FALX_SCOPED, class Op>
FALX_HD T reduce_over_group(const s_group<D, Level> &g, s_private_memory<T, Owner> &x, T init, Op op) {
  return op(init, sycl::reduce_over_group(g, x, op));
}

template <FALX_SCOPED, class Predicate = falx::detail::is_true>
FALX_HD bool any_of_group(const s_group<D, Level> &g, s_private_memory<T, Owner> &x, Predicate pred = {}) {
  return falx::detail::reduce_items<bool>(
      g, [&](const s_item<D> &item) -> bool { return pred(x(item)); }, logical_or<>());
}
template <FALX_SCOPED, class Predicate = falx::detail::is_true>
FALX_HD bool all_of_group(const s_group<D, Level> &g, s_private_memory<T, Owner> &x, Predicate pred = {}) {
  return !sycl::any_of_group(g, x, [&](const T &value) { return !pred(value); });
}
template <FALX_SCOPED, class Predicate = falx::detail::is_true>
FALX_HD bool none_of_group(const s_group<D, Level> &g, s_private_memory<T, Owner> &x, Predicate pred = {}) {
  return !sycl::any_of_group(g, x, pred);
}

template <FALX_SCOPED>
FALX_HD T group_broadcast(const s_group<D, Level> &g, s_private_memory<T, Owner> &x,
                          std::size_t local_linear_id = 0) {
  using team = falx::detail::scoped_team<Level>;
  const falx::detail::scoped_box<D> &box = falx::detail::access::state(g);
  // In translated code an item has only its own value, whichever item it names.
  const T value = x(falx::detail::access::make<s_item<D>>(
      box, box.origin + falx::detail::delinearize(local_linear_id, box.extent)));
  return team::active() ? team::parallel::broadcast(value, static_cast<std::uint32_t>(local_linear_id))
                        : value;
}

/// A scan has a result for each item, which may replace its input.
template <FALX_SCOPED, class Op>
FALX_HD void inclusive_scan_over_group(const s_group<D, Level> &g, s_private_memory<T, Owner> &x,
                                       s_private_memory<T, Owner> &result, Op op,
                                       T init = falx::detail::identity_value<Op, T>()) {
  falx::detail::scan_items<true>(g, x, result, init, op);
}
template <FALX_SCOPED, class Op>
FALX_HD void exclusive_scan_over_group(const s_group<D, Level> &g, s_private_memory<T, Owner> &x,
                                       s_private_memory<T, Owner> &result, Op op,
                                       T init = falx::detail::identity_value<Op, T>()) {
  falx::detail::scan_items<false>(g, x, result, init, op);
}

#undef FALX_SCOPED

} // namespace sycl
