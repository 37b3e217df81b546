// Scoped parallelism, as AdaptiveCpp documents it: group kernels that need no fibers on a CPU and no compiler
// support on a GPU. This file launches one as an nd_range kernel.
#pragma once

#include <falx/api/commands/queue.hpp>
#include <falx/api/launch/launch.hpp>
#include <falx/ext/scoped/algorithms.hpp>

namespace falx::detail {
inline namespace FALX_FLOW {

template <class Kernel, int D> struct scoped_kernel {
  template <class... Rest> FALX_HD void operator()(const sycl::nd_item<D> &item, Rest &...rest) const {
    const sycl::group<D> physical = item.get_group();
    if (!primitive::in_image() && !physical.leader())
      return;
    const sycl::range<D> extent = primitive::in_image() ? physical.get_local_range() : logical;
    const sycl::id<D> index = physical.get_group_id();
    const auto whole =
        access::make<sycl::group<D>>(index, physical.get_group_range(), physical.get_local_id(), extent);
    auto group =
        access::make<sycl::s_group<D>>(scoped_box<D>{whole, {}, extent, index, physical.get_group_range()});
    kernel(group, rest...);
  }

  Kernel kernel;
  sycl::range<D> logical;
};

template <class Name, int D, class Rest, std::size_t... I>
FALX_INLINE void launch_scoped(sycl::handler &cgh, const sycl::range<D> &groups,
                               const sycl::range<D> &logical, const Rest &rest,
                               std::index_sequence<I...> /*reductions*/) {
  using kernel = user_kernel_for<std::decay_t<std::tuple_element_t<sizeof...(I), Rest>>, sycl::s_group<D>,
                                 reducer_of<std::decay_t<std::tuple_element_t<I, Rest>>>...>;
  sycl::range<D> physical = logical;
#ifndef FALX_FLOW_COMPILER
  // Only the portable entry can run here. A bad size is left for the launch to report.
  if (runtime::shape_of(runtime::device_of(group_of(cgh))).is_cpu && logical.size() - 1 < max_group_size)
    physical = sycl::range<D>() + 1;
#endif
  launch_nd_range<name_of<Name, only<std::tuple_element_t<sizeof...(I), Rest>>>>(
      cgh, sycl::nd_range<D>(groups * physical, physical), std::get<I>(rest)...,
      scoped_kernel<kernel, D>{{std::get<sizeof...(I)>(rest), cgh}, logical});
}

} // namespace FALX_FLOW
} // namespace falx::detail

namespace sycl {

template <class Name, int Dimensions, class... Rest>
void handler::parallel(range<Dimensions> num_work_groups, range<Dimensions> work_group_size, Rest &&...rest) {
  falx::detail::launch_scoped<Name>(*this, num_work_groups, work_group_size, std::tie(rest...),
                                    std::make_index_sequence<sizeof...(Rest) - 1>());
}

} // namespace sycl
