#include "core/process/trace.hpp"

#include "core/devices/platform.hpp"
#include "core/schedule/async_errors.hpp"
#include "core/schedule/command.hpp"
#include "core/support/settings.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <deque>

#ifdef FALX_HAS_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

namespace falx::runtime {
namespace {

/// Commands keep their markers until they are written, which is tried once for this many.
constexpr std::size_t batch = 1024;

struct description {
  const char *category;
  std::string name;
};

struct describer {
  description operator()(no_action /*nothing*/) const { return {"order", "no action"}; }
  description operator()(const launch_action &launch) const {
    return {"kernel", display_name(*launch.kernel)};
  }
  description operator()(const copy_action &copy) const { return sized("copy", copy.from.bytes()); }
  description operator()(const fill_action &fill) const { return sized("fill", fill.to.bytes()); }
  description operator()(const prefetch_action &prefetch) const { return sized("prefetch", prefetch.bytes); }
  description operator()(const function_action &work) const {
    return work.enqueues ? description{"native", "native command"} : description{"host", "host task"};
  }

  static description sized(const char *verb, std::size_t bytes) {
    return {verb, std::string(verb) + " " + std::to_string(bytes) + " bytes"};
  }
};

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    char escape[8];
    if (static_cast<unsigned char>(letter) < ' ' || letter == '"' || letter == '\\')
      quoted.append(escape,
                    static_cast<std::size_t>(std::snprintf(escape, sizeof escape, "\\u%04x", letter)));
    else
      quoted += letter;
  }
  return quoted + '"';
}

/// Chrome's trace event format. Readers accept a file without its closing bracket, as a crash leaves it.
class trace_file {
public:
  void open(const std::string &path) {
    file_ = std::fopen(path.c_str(), "we");
    if (!file_)
      fail(sycl::errc::invalid, "cannot write FALX_TRACE=%s: %s", path.c_str(), std::strerror(errno));
    origin_ = now_ns();
    std::fputs(R"([{"ph":"M","pid":1,"name":"process_name","args":{"name":"Falx"}})", file_);
  }

  void add(traced_command started) {
    const std::scoped_lock lock(mutex_);
    if (!file_)
      return;
    waiting_.push_back(std::move(started));
    if (++added_ % batch != 0)
      return;
    ignoring_errors([&] {
      for (; !waiting_.empty() && waiting_.front().event->poll(); waiting_.pop_front())
        write(waiting_.front());
    });
  }

  void close() noexcept {
    const std::scoped_lock lock(mutex_);
    for (const traced_command &started : waiting_)
      if (started.event->known_done())
        ignoring_errors([&] { write(started); });
    waiting_.clear();
    std::fputs("]\n", file_);
    const bool failed = std::ferror(file_) != 0;
    if (std::fclose(std::exchange(file_, nullptr)) != 0 || failed)
      std::fputs("falx: the file of FALX_TRACE is incomplete, because writing it failed\n", stderr);
  }

private:
  struct track {
    const timeline *line; ///< Null for the host, which has as many tracks as it ran tasks at once.
    std::uint64_t free_from;
  };

  double microseconds(std::uint64_t ns) const { return static_cast<double>(ns - origin_) / 1000; }

  /// Numbered from 1.
  std::uint32_t track_for(const timeline *line, const interval &run) {
    auto found = std::ranges::find_if(
        tracks_, [&](const track &one) { return one.line == line && (line || one.free_from <= run.start); });
    if (found == tracks_.end()) {
      found = tracks_.insert(found, {line, 0});
      std::fprintf(file_,
                   ",\n"
                   R"({"ph":"M","pid":1,"tid":%zu,"name":"thread_name","args":{"name":%s}})",
                   tracks_.size(), json_string(line ? line->owner().specs.name : "host tasks").c_str());
    }
    found->free_from = run.end;
    return static_cast<std::uint32_t>(found - tracks_.begin() + 1);
  }

  void write(const traced_command &done) {
    const interval run = run_time(*done.event);
    const std::uint32_t place = done.event->times.track =
        track_for(done.on_host ? nullptr : done.event->line, run);
    std::fprintf(file_,
                 ",\n"
                 R"({"ph":"X","pid":1,"tid":%u,"ts":%.3f,"dur":%.3f,"cat":"%s","name":%s,)"
                 R"("args":{"queue":%ju,"submitted":%.3f}})",
                 place, microseconds(run.start), static_cast<double>(run.end - run.start) / 1000,
                 done.category, json_string(done.name).c_str(), std::uintmax_t{done.event->queue},
                 microseconds(done.event->times.submitted));
    for (const event_ref &earlier : done.after)
      if (earlier->times.track != 0) {
        ++arrows_;
        write_arrow_end(R"("s")", earlier->times.track, run_time(*earlier).start);
        write_arrow_end(R"("f","bp":"e")", place, run.start);
      }
  }

  void write_arrow_end(const char *phase, std::uint32_t place, std::uint64_t time) {
    std::fprintf(file_,
                 ",\n"
                 R"({"ph":%s,"pid":1,"tid":%u,"ts":%.3f,"id":%zu,"cat":"dependency","name":"after"})",
                 phase, place, microseconds(time), arrows_);
  }

  std::mutex mutex_;
  std::FILE *file_ = nullptr;
  std::uint64_t origin_ = 0;
  std::deque<traced_command> waiting_;
  std::vector<track> tracks_;
  std::size_t added_ = 0;
  std::size_t arrows_ = 0;
};

} // namespace

void start_tracing() {
  if (const std::string_view path = setting("FALX_TRACE"); !path.empty() && !tracing) {
    immortal<trace_file>().open(std::string(path));
    tracing = true;
  }
  annotating = !setting("NVTX_INJECTION64_PATH").empty(); // A tool sets this for the program that it starts.
}

void finish_tracing() noexcept {
  if (tracing)
    immortal<trace_file>().close();
}

traced_command::traced_command(command &work)
    : event(work.event), after(work.after), on_host(work.host_work()) {
  description what = std::visit(describer(), work.what);
  name = std::move(what.name);
  category = what.category;
  if (!std::exchange(event->times.wanted, true))
    event->times.submitted = now_ns();
}

void add_to_trace(traced_command started) { immortal<trace_file>().add(std::move(started)); }

#ifdef FALX_HAS_NVTX
void annotation::push(const command &work) {
  nvtxRangePushA(std::visit(describer(), work.what).name.c_str());
}
void annotation::pop() noexcept { nvtxRangePop(); }
#else
void annotation::push(const command & /*work*/) {}
void annotation::pop() noexcept {}
#endif

} // namespace falx::runtime
