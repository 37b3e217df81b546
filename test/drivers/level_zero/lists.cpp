// Command lists, and what each command does.
#include "objects.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>

namespace mock_ze {
namespace {

command ordered(std::function<void(cl_command_queue)> action, ze_event_handle_t signal, std::uint32_t count,
                ze_event_handle_t *waits) {
  return {std::move(action), signal, {waits, waits + count}};
}

/// The ranges are checked when the command runs, since the memory must last until then.
void copy(ze_context_handle_t context, void *to, const void *from, std::size_t bytes) {
  check_range(context, to, bytes);
  check_range(context, from, bytes);
  std::memcpy(to, from, bytes);
}

/// The clone has the arguments as they are now.
command launch_of(ze_kernel_handle_t kernel, const ze_group_count_t &groups, command order) {
  require(std::ranges::count(kernel->is_set, false) == 0 && kernel->group[0] != 0,
          "a kernel is launched without all its arguments and the size of its groups");
  require(std::popcount(kernel->reaches) == 3, "a kernel cannot use the pointers in its arguments");
  const std::shared_ptr<_cl_kernel> clone(clCloneKernel(kernel->kernel, nullptr), clReleaseKernel);
  const std::array group = kernel->group;
  const std::array items = {group[0] * groups.groupCountX, group[1] * groups.groupCountY,
                            group[2] * groups.groupCountZ};
  order.kernel = kernel;
  order.action = [=](cl_command_queue queue) {
    require(clEnqueueNDRangeKernel(queue, clone.get(), 3, nullptr, items.data(), group.data(), 0, nullptr,
                                   nullptr) == CL_SUCCESS &&
                clFinish(queue) == CL_SUCCESS,
            "OpenCL refuses a launch");
  };
  return order;
}

} // namespace
} // namespace mock_ze

MOCK_ZE_TABLE(CommandList, command_list) {
  using namespace mock_ze;
  table.pfnCreate = [](auto context, auto, auto *wanted, auto *made) {
    require(wanted->commandQueueGroupOrdinal == compute_group,
            "a list is of a group that cannot run kernels");
    return give(made, new _ze_command_list_handle_t{context, std::nullopt});
  };
  table.pfnCreateImmediate = [](auto context, auto, auto *wanted, auto *made) {
    require(wanted->ordinal == compute_group && wanted->index == 0,
            "a list is of an engine that cannot run kernels");
    return give(made, new _ze_command_list_handle_t{context, std::make_optional<line>(context)});
  };
  table.pfnDestroy = [](auto *list) { return delete list, ZE_RESULT_SUCCESS; };
  table.pfnClose = [](auto *list) { return give(&list->is_closed, true); };

  table.pfnAppendBarrier = [](auto *list, auto signal, auto count, auto *waits) {
    return append(list, {{}, signal, {waits, waits + count}, count == 0});
  };
  table.pfnAppendWriteGlobalTimestamp = [](auto *list, auto *place, auto signal, auto count, auto *waits) {
    return append(list, ordered([=](auto) { *place = ticks(); }, signal, count, waits));
  };
  table.pfnAppendMemoryCopy = [](auto *list, auto *to, auto *from, auto bytes, auto signal, auto count,
                                 auto *waits) {
    return append(list, ordered([=, context = list->context](auto) { copy(context, to, from, bytes); },
                                signal, count, waits));
  };
  table.pfnAppendMemoryCopyRegion = [](auto *list, auto *to, auto *box, auto to_pitch, auto, auto *from,
                                       auto *from_box, auto from_pitch, auto, auto signal, auto count,
                                       auto *waits) {
    const ze_copy_region_t plain{0, 0, 0, box->width, box->height, 1};
    if (std::memcmp(box, &plain, sizeof plain) != 0 || std::memcmp(from_box, &plain, sizeof plain) != 0)
      return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    const auto action = [=, context = list->context](cl_command_queue) {
      for (std::size_t row = 0; row < plain.height; ++row)
        copy(context, static_cast<char *>(to) + row * to_pitch,
             static_cast<const char *>(from) + row * from_pitch, plain.width);
    };
    return append(list, ordered(action, signal, count, waits));
  };
  table.pfnAppendMemoryFill = [](auto *list, auto *to, auto *pattern, auto unit, auto bytes, auto signal,
                                 auto count, auto *waits) {
    require(std::has_single_bit(unit) && unit <= 4, "the pattern of a fill has a size that the device lacks");
    const auto action = [=, context = list->context,
                         value = std::string(static_cast<const char *>(pattern), unit)](cl_command_queue) {
      check_range(context, to, bytes);
      std::memcpy(to, value.data(), unit);
      for (std::size_t done = unit; done < bytes; done *= 2)
        std::memcpy(static_cast<char *>(to) + done, to, std::min(done, bytes - done));
    };
    return append(list, ordered(action, signal, count, waits));
  };
  table.pfnAppendMemoryPrefetch = [](auto *list, auto *start, auto bytes) {
    return check_range(list->context, start, bytes), ZE_RESULT_SUCCESS;
  };
  table.pfnAppendLaunchKernel = [](auto *list, auto *kernel, auto *groups, auto signal, auto count,
                                   auto *waits) {
    require(kernel->module->context == list->context, "a kernel is launched in another context");
    return append(list, launch_of(kernel, *groups, ordered({}, signal, count, waits)));
  };
}
