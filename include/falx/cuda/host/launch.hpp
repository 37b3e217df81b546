#pragma once

#include "../common/vectors.hpp"
#include "queues.hpp"

#include <tuple>

// Launches. As in CUDA, get_last_error tells of one that is refused.

namespace falx::cu {

inline bool is_within_limits(dim3 grid, dim3 block) {
  const auto fits = [](dim3 size, dim3 most) {
    return size.x - 1 < most.x && size.y - 1 < most.y && size.z - 1 < most.z;
  };
  return fits(grid, {INT_MAX, 65535, 65535}) && fits(block, {1024, 1024, 64}) &&
         block.x * block.y * block.z <= 1024;
}

#ifdef CU_RUNTIME_API
using launch_target = cudaStream_t;
template <class Work> status on_queue(cudaStream_t target, const Work &work) {
  return status(cu::enqueue(target, cudaGraphNodeTypeKernel, work));
}
#else
using launch_target = stream;
template <class Work> status on_queue(stream target, const Work &work) { return CU_TRY(work(queue(target))); }
#endif

/// Few programs look for an error after a launch that CUDA runs, so one that only SYCL refuses is also
/// printed.
template <class Submit> void submit_launch(dim3 grid, dim3 block, launch_target target, Submit submit) {
  const sycl::range<3> groups(grid.z, grid.y, grid.x), local(block.z, block.y, block.x);
  const auto work = [=](sycl::queue &on) { submit(on, sycl::nd_range<3>(groups * local, local)); };
  if (!is_within_limits(grid, block))
    record(invalid_configuration, "a launch is empty, or beyond CUDA's limits on grids and blocks");
  else if (const status result = cu::on_queue(target, work))
    fprintf(stderr, "A kernel was not launched: %s\n", describe(result));
}

template <class Kernel> void launch(dim3 grid, dim3 block, const Kernel &kernel) {
  cu::submit_launch(grid, block, nullptr,
                    [&](sycl::queue &on, sycl::nd_range<3> range) { on.parallel_for(range, kernel); });
}

/// A graph may keep the launch, so this copies the kernel.
template <class... Name, class Kernel>
void launch(dim3 grid, dim3 block, std::size_t shared_bytes, launch_target target, const Kernel &kernel) {
#ifdef CU_DYNAMIC_ALIGNMENT
  shared_bytes += shared_bytes == 0 ? 0 : CU_DYNAMIC_ALIGNMENT;
#endif
  const experimental::properties scratch{experimental::work_group_scratch_size(shared_bytes)};
  cu::submit_launch(grid, block, target, [=](sycl::queue &on, sycl::nd_range<3> range) {
    if constexpr (sizeof...(Name) == 0)
      experimental::nd_launch(on, experimental::launch_config(range, scratch), kernel);
    else
      experimental::nd_launch<Name...>(on, experimental::launch_config(range, scratch), kernel);
  });
}

template <class Kernel> void launch(dim3 grid, dim3 block, std::size_t shared_bytes, const Kernel &kernel) {
  cu::launch(grid, block, shared_bytes, nullptr, kernel);
}

/// A kernel that calls `function` with arguments that the host has evaluated.
template <class Function, class... Arguments> auto bind(Function function, Arguments... arguments) {
  return [=](sycl::nd_item<3>) [[sycl::reqd_sub_group_size(32)]] { function(arguments...); };
}

template <class... Parameters, std::size_t... Places, class Function, class... Arguments>
auto bind_converted(void (* /*kernel*/)(Parameters...), std::index_sequence<Places...> /*places*/,
                    Function function, Arguments &&...arguments) {
  return cu::bind<Function, std::tuple_element_t<Places, std::tuple<Parameters...>>...>(
      function, std::forward<Arguments>(arguments)...);
}

/// The same, but the host also converts the arguments, to the parameters of a function of type `Pointer`.
template <class Pointer, class Function, class... Arguments>
auto bind_for(Function function, Arguments &&...arguments) {
  return cu::bind_converted(Pointer(), std::index_sequence_for<Arguments...>(), function,
                            std::forward<Arguments>(arguments)...);
}

} // namespace falx::cu
