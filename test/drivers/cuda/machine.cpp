#include "machine.hpp"

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace mock_cuda {
namespace {

/// A real stream is this deep, and then blocks its caller.
constexpr std::size_t stream_depth = 1024;

thread_local int depth = 0;
thread_local const char *current_function = "";

struct visit {
  visit() { ++depth; }
  ~visit() { --depth; }
  std::scoped_lock<std::recursive_mutex> lock{state().mutex};
};

void check_needs(needs need) {
  const machine &all = state();
  if (need == needs::nothing)
    return;
  if (all.shut_down)
    throw refusal{status::deinitialized};
  require(all.started, "cuInit comes first");
  if (need != needs::driver && all.lost != status::success)
    throw refusal{all.lost};
  if (need == needs::context)
    require(current_context() != nullptr, "a context must be current");
}

void apply_planned_failure(const char *function) {
  auto &failures = state().failures;
  const auto planned = failures.empty() ? failures.end() : failures.find(function);
  if (planned != failures.end() && planned->second.skip-- <= 0 && planned->second.times-- > 0)
    throw refusal{status{planned->second.result}};
}

} // namespace

machine &state() {
  static auto *const all = new machine; // The runtime calls during static destruction.
  return *all;
}

CUctx_st *&current_context() {
  thread_local CUctx_st *context = nullptr;
  return context;
}

int setting(const char *name, int fallback) {
  const char *value = std::getenv(name);
  return value ? static_cast<int>(std::strtol(value, nullptr, 10)) : fallback;
}

void require(bool condition, const char *rule) {
  if (condition)
    return;
  state().violations.push_back(std::string(current_function) + ": " + rule);
  add_to_log("violation " + state().violations.back());
  throw refusal{status{invalid_value}};
}

status enter(const char *function, needs need, const std::function<void()> &body) {
  const visit inside;
  current_function = function;
  ++state().calls[function];
  try {
    check_needs(need);
    apply_planned_failure(function);
    body();
    return status::success;
  } catch (const refusal &refused) {
    return refused.result;
  }
}

CUstream_st &stream_of(CUstream_st *handle) {
  if (!handle) {
    require(current_context() != nullptr, "the default stream needs a current context");
    return *current_context()->default_stream;
  }
  require(state().streams.contains(handle), "the stream must exist");
  return *handle;
}

void enqueue(CUstream_st &stream, std::function<void()> operation) {
  stream.pending.push_back(std::move(operation));
  if (stream.pending.size() > stream_depth)
    run_until(stream, stream.done + 1);
}

void run_until(CUstream_st &stream, std::uint64_t position) {
  while (stream.done < position) {
    state().running_gpu = stream.context->gpu;
    stream.pending.front()();
    stream.pending.pop_front();
    ++stream.done;
  }
}

void flush_printed_text() {
  std::string &text = state().printed_text;
  if (text.empty())
    return;
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
  text.clear();
}

void add_to_log(const std::string &line) {
  static const char *const path = std::getenv("MOCK_CUDA_LOG");
  static std::FILE *const log = path ? std::fopen(path, "a") : nullptr;
  if (!log)
    return;
  std::fprintf(log, "%s\n", line.c_str());
  std::fflush(log);
}

const std::pair<std::byte *const, allocation> *find(const void *address) {
  auto *byte = static_cast<std::byte *>(const_cast<void *>(address));
  auto next = state().allocations.upper_bound(byte);
  if (next == state().allocations.begin())
    return nullptr;
  --next;
  return std::less{}(byte, next->first + next->second.bytes) ? &*next : nullptr;
}

call_counts take_calls() {
  const visit inside;
  const auto calls = std::exchange(state().calls, {});
  return {calls.begin(), calls.end()};
}

std::vector<std::string> take_violations() {
  const visit inside;
  return std::exchange(state().violations, {});
}

void fail(const std::string &function, error result, int skip, int times) {
  const visit inside;
  state().failures[function] = {result, skip, times};
}

void stop_failing() {
  const visit inside;
  state().failures.clear();
}

void leave_context() { current_context() = nullptr; }

void lose_devices() {
  const visit inside;
  state().lost = status{illegal_address};
}

void shut_down() {
  const visit inside;
  state().shut_down = true;
}

memory_kind kind_of(const void *address) {
  const visit inside;
  return find(address) ? find(address)->second.kind : memory_kind::pageable;
}

int gpu_of(const void *address) {
  const visit inside;
  return find(address) ? find(address)->second.context->gpu : -1;
}

std::size_t live_allocations() {
  const visit inside;
  return state().allocations.size();
}

std::size_t live_modules() {
  const visit inside;
  return state().modules.size();
}

std::size_t pending_operations() {
  const visit inside;
  std::size_t count = 0;
  for (const CUstream_st *stream : state().streams)
    count += stream->pending.size();
  return count;
}

int running_gpu() { return state().running_gpu; }
bool is_inside() { return depth != 0; }

} // namespace mock_cuda
