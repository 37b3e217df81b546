#include "core/process/trace.hpp"

#include "core/devices/platform.hpp"
#include "core/schedule/async_errors.hpp"
#include "core/schedule/command.hpp"
#include "core/schedule/observer.hpp"
#include "core/support/process_stage.hpp"
#include "core/support/settings.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <deque>
#include <unordered_map>

#include <pthread.h>
#include <stdio_ext.h>

namespace falx::runtime {
namespace {

using nlohmann::json;

/// Commands keep their markers until they are written, which is tried once for this many.
constexpr std::size_t batch = 1024;

/// What the trace keeps of a command until it is done.
struct traced_command {
  event_ref event;
  std::vector<event_ref> after;
  description what;
  bool on_host;
};

/// Chrome's trace event format. Readers accept a file without its closing bracket, as a crash leaves it.
class trace_file final : public observer {
public:
  void open(const std::string &path) {
    file_ = std::fopen(path.c_str(), "we");
    if (!file_)
      fail(sycl::errc::invalid, "cannot write FALX_TRACE=%s: %s", path.c_str(), std::strerror(errno));
    origin_ = now_ns();
    is_ours_ = true;
    append({{"ph", "M"}, {"name", "process_name"}, {"args", {{"name", "Falx"}}}}, "[");
  }

  bool is_ours() const { return is_ours_; }

  /// For a child of `fork`, which must not write the parent's buffered records a second time.
  void leave_to_parent() {
    is_ours_ = false;
    if (file_)
      __fpurge(file_);
  }

  void scheduling(command &work) override {
    if (!is_ours_)
      return;
    if (!std::exchange(work.event->times.wanted, true))
      work.event->times.submitted = now_ns();
    const std::scoped_lock lock(mutex_);
    if (!file_)
      return;
    waiting_.push_back({work.event, work.after, describe(work), work.runs_on_host()});
    if (++added_ % batch != 0)
      return;
    ignoring_errors([&] {
      for (; !waiting_.empty() && waiting_.front().event->poll(); waiting_.pop_front())
        write(waiting_.front());
    });
  }

  void refused(const event_state &event) override {
    if (!is_ours_)
      return;
    const std::scoped_lock lock(mutex_);
    std::erase_if(waiting_, [&](const traced_command &one) { return one.event == &event; });
  }

  void close() noexcept {
    const std::scoped_lock lock(mutex_);
    for (const traced_command &started : waiting_)
      if (started.event->known_done())
        ignoring_errors([&] { write(started); });
    waiting_.clear();
    std::fputs("]\n", file_);
    const bool failed = std::ferror(file_) != 0;
    if (std::fclose(std::exchange(file_, nullptr)) != 0 || failed) {
      std::fputs("falx: the file of FALX_TRACE is incomplete, because writing it failed\n", stderr);
      exit_must_fail = true;
    }
  }

private:
  struct track {
    std::uint32_t number; ///< From 1.
    std::uint64_t free_from;
  };

  void append(json record, const char *separator = ",\n") {
    record["pid"] = 1;
    // A kernel's name need not be UTF-8.
    std::fputs((separator + record.dump(-1, ' ', false, json::error_handler_t::replace)).c_str(), file_);
  }

  double microseconds(std::uint64_t ns) const { return static_cast<double>(ns - origin_) / 1000; }

  /// `line` is null for the host, which has as many tracks as it ran tasks at once.
  std::uint32_t track_for(const timeline *line, const interval &run) {
    std::vector<track> &own = tracks_[line];
    auto found =
        std::ranges::find_if(own, [&](const track &one) { return line || one.free_from <= run.start; });
    if (found == own.end()) {
      found = own.insert(found, {++track_count_, 0});
      const std::string name = line ? line->owner().specs.name : "host tasks";
      append({{"ph", "M"}, {"tid", found->number}, {"name", "thread_name"}, {"args", {{"name", name}}}});
    }
    found->free_from = run.end;
    return found->number;
  }

  void write(const traced_command &done) {
    event_state &event = *done.event;
    const interval run = run_time(event);
    const std::uint32_t place = event.times.track = track_for(done.on_host ? nullptr : event.line, run);
    append({{"ph", "X"},
            {"tid", place},
            {"ts", microseconds(run.start)},
            {"dur", static_cast<double>(run.end - run.start) / 1000},
            {"cat", done.what.category},
            {"name", done.what.name},
            {"args", {{"queue", event.queue}, {"submitted", microseconds(event.times.submitted)}}}});
    for (const event_ref &earlier : done.after)
      if (earlier->times.track != 0) {
        ++arrows_;
        append_arrow_end({{"ph", "s"}}, earlier->times.track, run_time(*earlier).start);
        append_arrow_end({{"ph", "f"}, {"bp", "e"}}, place, run.start);
      }
  }

  void append_arrow_end(json record, std::uint32_t place, std::uint64_t time) {
    record.update({{"tid", place},
                   {"ts", microseconds(time)},
                   {"id", arrows_},
                   {"cat", "dependency"},
                   {"name", "after"}});
    append(std::move(record));
  }

  bool is_ours_ = false; ///< This process opened the file.
  std::mutex mutex_;
  std::FILE *file_ = nullptr;
  std::uint64_t origin_ = 0;
  std::deque<traced_command> waiting_;
  std::unordered_map<const timeline *, std::vector<track>> tracks_;
  std::uint32_t track_count_ = 0;
  std::size_t added_ = 0;
  std::size_t arrows_ = 0;
};

} // namespace

void start_tracing() {
  auto &trace = immortal<trace_file>();
  if (const std::string_view path = setting("FALX_TRACE"); !path.empty() && !trace.is_ours()) {
    trace.open(std::string(path));
    add_observer(trace, observer::needs_whole_graph);
    pthread_atfork(nullptr, nullptr, [] { immortal<trace_file>().leave_to_parent(); });
  }
}

void finish_tracing() noexcept {
  if (auto &trace = immortal<trace_file>(); trace.is_ours())
    trace.close();
}

} // namespace falx::runtime
