// The mock's state, and the steps that every entry point shares.
#pragma once

#include "entry_points.hpp"
#include "mock_cuda.hpp"
#include "ptx.hpp"

#include <deque>
#include <functional>
#include <mutex>
#include <set>

// NOLINTBEGIN(readability-identifier-naming)
struct CUctx_st {
  int gpu = 0;
  bool retained = false;
  std::size_t used_bytes = 0;
  std::size_t stack_bytes = 1024;
  std::size_t heap_bytes = 8 << 20, used_heap_bytes = 0;
  CUstream_st *default_stream = nullptr;
  std::set<int> peers{}; ///< The other GPUs whose memory its kernels may use.
};

struct CUstream_st {
  CUctx_st *context;
  int priority = 0;
  std::deque<std::function<void()>> pending{};
  std::uint64_t done = 0;

  std::uint64_t end() const { return done + pending.size(); }
};

struct CUevent_st {
  CUctx_st *context;
  bool timed;
  CUstream_st *stream = nullptr; ///< Null until it is recorded.
  std::uint64_t position = 0;
  std::uint64_t time_ns = 0;

  bool reached() const { return !stream || stream->done >= position; }
};

struct CUfunc_st {
  CUctx_st *context;
  const mock_cuda::image *code; ///< Null for real PTX.
  ptx::kernel entry{};
  int max_shared_bytes = 48 << 10;
};

struct CUmod_st {
  CUctx_st *context;
  std::vector<CUfunc_st> functions{};
};
// NOLINTEND(readability-identifier-naming)

namespace mock_cuda {

inline constexpr int multiprocessors = 4;
inline constexpr int max_shared_bytes = 99 << 10;
inline constexpr int texture_alignment = 512, texture_pitch_alignment = 32;

struct allocation {
  std::size_t bytes;
  memory_kind kind;
  CUctx_st *context;
};

struct planned_failure {
  error result;
  int skip;
  int times;
};

struct machine {
  std::recursive_mutex mutex; ///< Held by every call, and so while kernels run.
  bool started = false;
  status lost = status::success; ///< The fault that every later call repeats.
  bool shut_down = false;
  int running_gpu = -1;
  std::uint32_t launches = 0;
  std::uint64_t work_ns = 0;
  std::string printed_text; ///< What kernels have printed and the driver has yet to pass on.

  std::deque<CUctx_st> contexts;
  std::map<std::byte *, allocation> allocations;
  std::map<std::uintptr_t, std::size_t> registered; ///< Host memory that kernels may use, and its size.
  std::set<CUstream_st *> streams;
  std::set<CUevent_st *> events;
  std::set<CUmod_st *> modules;

  std::map<const char *, int> calls;
  std::map<std::string, planned_failure> failures;
  std::vector<std::string> violations;
};

machine &state();
CUctx_st *&current_context();

/// The number in an environment variable.
int setting(const char *name, int fallback);

/// Thrown to leave an entry point with this result.
struct refusal {
  status result;
};

/// Notes a violation, and refuses the call, unless `condition` holds.
void require(bool condition, const char *rule);

enum class needs { nothing, driver, gpu, context };

/// Counts the call, applies failures and checks what it needs; then runs `body`, which may throw a `refusal`.
status enter(const char *function, needs need, const std::function<void()> &body);

/// By reference, because tests count the allocations that are made outside `enter`.
template <class Body> status call(const char *function, needs need, const Body &body) {
  return enter(function, need, std::cref(body));
}

/// The stream that a handle means; null is the default stream of the current context.
CUstream_st &stream_of(CUstream_st *handle);
void enqueue(CUstream_st &stream, std::function<void()> operation);
void enqueue_launch(const early_launch &shape, const CUfunc_st &function, void **parameters);
void run_until(CUstream_st &stream, std::uint64_t position);

/// A driver does this when it launches, synchronises, loads or unloads, but not when it is only asked.
void flush_printed_text();
void add_to_log(const std::string &line);

/// The `malloc` and `free` of a kernel.
std::uintptr_t allocate_in_heap(std::size_t bytes);
void free_in_heap(std::uintptr_t start);

/// Null for pageable memory.
const std::pair<std::byte *const, allocation> *find(const void *address);
/// The memory around an address, if the GPU that is running may use it.
ptx::region find_memory(std::uintptr_t address);
/// A texture or a surface of the GPU that is running, or null.
const ptx::image *find_image(std::uint64_t handle);

} // namespace mock_cuda
