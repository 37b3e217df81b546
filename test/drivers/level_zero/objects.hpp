// A Level Zero driver for the tests. It stands under the real loader, poses as one GPU, and has the first
// OpenCL device run its kernels.
//
// It gives no more than the specification promises: the commands of a list run in any order that their events
// and barriers allow. A call that breaks one of the specification's rules ends the process.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <level_zero/ze_ddi.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace mock_ze {

void require(bool holds, const char *broken_rule);

/// The clock starts just before its few bits wrap around.
inline constexpr std::uint64_t ticks_per_second = 19'200'000;
inline constexpr std::uint32_t tick_bits = 36;
std::uint64_t ticks();

inline constexpr std::uint32_t most_group_items = 1024, local_bytes = 128 << 10;
inline constexpr std::uint64_t largest_allocation = std::uint64_t{4} << 30;
/// The first group only copies.
inline constexpr std::uint32_t compute_group = 1;

struct opencl_device {
  cl_device_id id = nullptr;
  cl_context context = nullptr;
};

/// Its id is null if there is none.
const opencl_device &engine();

/// Guards all events and lists. It is never destroyed, since commands may run while the process exits.
struct scheduler {
  std::mutex mutex;
  std::condition_variable progress;
};

scheduler &commands();

struct command {
  std::function<void(cl_command_queue)> action; ///< Empty for a barrier.
  ze_event_handle_t signal;
  std::vector<ze_event_handle_t> waits;
  bool follows_all = false;
  ze_fence_handle_t fence = nullptr;
  ze_kernel_handle_t kernel = nullptr;
};

/// Commands that have been started, and the thread that runs them for as long as there are any.
class line {
public:
  explicit line(ze_context_handle_t owner);
  line(const line &) = delete;
  line &operator=(const line &) = delete;
  ~line();

  /// Needs the mutex.
  void start(command next);

  const ze_context_handle_t context;

private:
  std::list<command>::iterator find_ready();
  void run();

  cl_command_queue queue_;
  std::list<command> waiting_;
  bool is_running_ = false;
};

ze_result_t append(ze_command_list_handle_t list, command next);

/// Ends the process if the range leaves an allocation that it starts in, or that is of another context.
void check_range(ze_context_handle_t context, const void *start, std::size_t bytes);

template <class T> ze_result_t give(T *place, std::type_identity_t<T> value) {
  *place = value;
  return ZE_RESULT_SUCCESS;
}

/// Answers a call that asks for the count of a list, or for its members.
template <class T, class Fill>
ze_result_t give_list(std::uint32_t *count, T *members, std::uint32_t size, Fill fill) {
  *count = members && *count != 0 ? std::min(*count, size) : size;
  for (std::uint32_t index = 0; members && index < *count; ++index)
    fill(members[index], index);
  return ZE_RESULT_SUCCESS;
}

} // namespace mock_ze

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): The loader's header names them.

struct _ze_context_handle_t {};

struct _ze_event_pool_handle_t {
  ze_context_handle_t context;
  std::uint32_t room;
  std::atomic<unsigned> events = 0;
};

struct _ze_event_handle_t {
  ze_event_pool_handle_t pool;
  bool is_signalled = false;
  unsigned signallers = 0, waiters = 0; ///< Among the commands that have started.
};

struct _ze_fence_handle_t {
  bool is_signalled = false;
};

struct _ze_command_queue_handle_t {
  mock_ze::line line;
};

struct _ze_command_list_handle_t {
  ze_context_handle_t context;
  std::optional<mock_ze::line> immediate;
  std::vector<mock_ze::command> recorded{};
  bool is_closed = false;
};

struct _ze_module_handle_t {
  ze_context_handle_t context;
  cl_program program;
  std::vector<std::string> names{};
  std::atomic<unsigned> kernels = 0;
};

struct _ze_module_build_log_handle_t {
  std::string text;
};

struct _ze_kernel_handle_t {
  ze_module_handle_t module;
  std::string name;
  cl_kernel kernel;
  std::vector<bool> is_set{}; ///< For each argument.
  std::array<std::size_t, 3> group{};
  ze_kernel_indirect_access_flags_t reaches = 0;
  unsigned launches = 0; ///< That have started and not ended.
};

// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

/// Defines the function through which the loader fetches one table, whose name is `table` in the body.
#define MOCK_ZE_TABLE(Name, name)                                                                            \
  static void fill(ze_##name##_dditable_t &table);                                                           \
  ze_result_t zeGet##Name##ProcAddrTable(ze_api_version_t, ze_##name##_dditable_t *table) {                  \
    fill(*table);                                                                                            \
    return ZE_RESULT_SUCCESS;                                                                                \
  }                                                                                                          \
  static void fill(ze_##name##_dditable_t &table)
