// Level Zero's functions. They are loaded at run time from its loader, so a program starts without it.
#pragma once

#include <falx/api/basics/exception.hpp>

#include <level_zero/ze_api.h>

#include <string>
#include <string_view>
#include <vector>

// clang-format off
#define FALX_LEVEL_ZERO_FUNCTIONS(X) \
  X(Init) X(DriverGet) X(DriverGetApiVersion) X(DriverGetProperties) X(DriverGetExtensionProperties) X(DeviceGet) \
  X(DeviceGetProperties) X(DeviceGetComputeProperties) X(DeviceGetModuleProperties) X(DeviceGetMemoryProperties) \
  X(DeviceGetMemoryAccessProperties) X(DeviceGetCacheProperties) X(DeviceGetCommandQueueGroupProperties) \
  X(DeviceGetP2PProperties) X(DeviceGetGlobalTimestamps) X(ContextCreate) X(MemAllocHost) X(MemAllocDevice) \
  X(MemAllocShared) X(MemFree) X(MemGetAllocProperties) X(MemGetAddressRange) X(EventPoolCreate) X(EventCreate) \
  X(EventDestroy) X(EventHostSignal) X(EventHostSynchronize) X(EventHostReset) X(ModuleCreate) X(ModuleDestroy) \
  X(ModuleGetKernelNames) X(ModuleBuildLogGetString) X(ModuleBuildLogDestroy) X(KernelCreate) X(KernelDestroy) \
  X(KernelGetName) X(KernelGetProperties) X(KernelSetIndirectAccess) X(KernelSetArgumentValue) \
  X(KernelSetGroupSize) X(KernelSuggestGroupSize) X(CommandListCreate) X(CommandListCreateImmediate) \
  X(CommandListClose) X(CommandListDestroy) X(CommandListAppendBarrier) X(CommandListAppendLaunchKernel) \
  X(CommandListAppendMemoryCopy) X(CommandListAppendMemoryCopyRegion) X(CommandListAppendMemoryFill) \
  X(CommandListAppendMemoryPrefetch) X(CommandListAppendWriteGlobalTimestamp) X(CommandQueueExecuteCommandLists) \
  X(CommandQueueDestroy) X(FenceCreate) X(FenceHostSynchronize) X(FenceDestroy)
// clang-format on

namespace falx::runtime::level_zero {

struct driver_functions {
#define FALX_DECLARE(name) decltype(&ze##name) name = nullptr;
  FALX_LEVEL_ZERO_FUNCTIONS(FALX_DECLARE)
#undef FALX_DECLARE
};

extern driver_functions ze;

/// Fills in `ze`, and starts the drivers. Returns why it could not, or "".
std::string load_driver();

[[noreturn]] void fail_while(std::string_view doing, ze_result_t failure,
                             sycl::errc kind = sycl::errc::runtime, const std::string &log = {});

inline void check(ze_result_t result, std::string_view doing) {
  if (result != ZE_RESULT_SUCCESS) [[unlikely]]
    fail_while(doing, result);
}

/// One of the driver's structures, with its type set and all else zero.
template <class Structure> Structure blank(ze_structure_type_t type) {
  Structure made{}; // NOLINT(bugprone-invalid-enum-default-initialization): The driver sets them.
  made.stype = type;
  return made;
}

/// Calls one of the functions that give an object through their last parameter.
template <class Handle, class Function, class... Arguments>
Handle create(std::string_view doing, Function function, Arguments... arguments) {
  Handle made{}; // NOLINT(bugprone-invalid-enum-default-initialization)
  check(function(arguments..., &made), doing);
  return made;
}

template <class Subject, class Answer>
Answer query(ze_result_t (*function)(Subject, Answer *), Subject subject, ze_structure_type_t type) {
  auto answer = blank<Answer>(type);
  check(function(subject, &answer), "answering a query");
  return answer;
}

/// For the functions that give a list by its count and then its members, which start as `each`.
template <class T, class Function, class... Subject>
std::vector<T> query_all(const T &each, Function function, Subject... subject) {
  std::uint32_t count = 0;
  check(function(subject..., &count, nullptr), "answering a query");
  std::vector<T> all(count, each);
  if (count != 0)
    check(function(subject..., &count, all.data()), "answering a query");
  return all;
}

/// The same for a text.
template <class Function, class Subject> std::string query_text(Function function, Subject subject) {
  std::size_t bytes = 0;
  function(subject, &bytes, nullptr);
  std::vector<char> text(bytes + 1);
  function(subject, &bytes, text.data());
  return text.data();
}

} // namespace falx::runtime::level_zero
