// Hands the work of a scoped group to its items, to its parts, or to one item.
#pragma once

#include <falx/ext/scoped/s_group.hpp>

namespace sycl {

template <int D, memory_scope Level, class Function>
FALX_HD FALX_INLINE void distribute_items(const s_group<D, Level> &g, Function f) noexcept {
  using falx::detail::access;
  const falx::detail::scoped_box<D> &box = access::state(g);
  const auto visit = [&](const id<D> &inner) __attribute__((always_inline)) {
    auto item = access::make<s_item<D>>(box, box.origin + inner);
    f(item);
  };
  if (falx::primitive::in_image())
    visit(box.whole.get_local_id() - box.origin);
  else
    falx::detail::for_each_id(box.extent, visit);
}

/// A work-group has sub-groups for parts, and anything smaller has single items.
template <int D, memory_scope Level, class Function>
FALX_HD FALX_INLINE void distribute_groups(const s_group<D, Level> &g, Function f) noexcept {
  using falx::detail::access;
  constexpr memory_scope part_level =
      Level == memory_scope::work_group ? memory_scope::sub_group : memory_scope::work_item;
  const falx::detail::scoped_box<D> &box = access::state(g);
  range<D> extent = range<D>() + 1;
  if (const std::size_t width = falx::primitive::sub_group_width();
      part_level == memory_scope::sub_group && box.extent[D - 1] % width == 0)
    extent[D - 1] = width;
  const range<D> count = box.extent / extent;
  const auto visit = [&](const id<D> &index) __attribute__((always_inline)) {
    auto part = access::make<s_group<D, part_level>>(
        falx::detail::scoped_box<D>{box.whole, box.origin + index * extent, extent, index, count});
    f(part);
  };
  if (falx::primitive::in_image())
    visit((box.whole.get_local_id() - box.origin) / extent);
  else
    falx::detail::for_each_id(count, visit);
}

template <int D, memory_scope Level, class Function>
FALX_HD FALX_INLINE void single_item(const s_group<D, Level> &g, Function f) noexcept {
  if (g.leader())
    f();
}

#define FALX_AND_WAIT(name)                                                                                  \
  template <int D, memory_scope Level, class Function>                                                       \
  FALX_HD FALX_INLINE void name##_and_wait(const s_group<D, Level> &g, Function f) noexcept {                \
    sycl::name(g, f);                                                                                        \
    sycl::group_barrier(g);                                                                                  \
  }
FALX_AND_WAIT(distribute_items)
FALX_AND_WAIT(distribute_groups)
FALX_AND_WAIT(single_item)
#undef FALX_AND_WAIT

} // namespace sycl
