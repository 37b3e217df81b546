// The mock's entry points for streams and events.
#include "machine.hpp"

#include <chrono>

using namespace mock_cuda;

namespace {

CUevent_st &event_of(CUevent_st *handle) {
  require(state().events.contains(handle), "the event must exist");
  return *handle;
}

/// Says that unfinished work is not ready, and then does it, so that a loop of queries ends.
void query(CUstream_st &stream, std::uint64_t position) {
  if (stream.done >= position)
    return;
  run_until(stream, position);
  throw refusal{status::not_ready};
}

/// The host's clock, or one that only the work of kernels advances, so that timings repeat exactly.
std::uint64_t now_ns() {
  static const bool counts_work = setting("MOCK_CUDA_WORK_CLOCK", 0) != 0;
  return counts_work ? state().work_ns
                     : std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace

int mock_cuda::priority_of(void *stream) { return static_cast<CUstream_st *>(stream)->priority; }

status cuStreamCreateWithPriority(CUstream_st **stream, unsigned, int priority) {
  return call(__func__, needs::context,
              [&] { state().streams.insert(*stream = new CUstream_st{current_context(), priority}); });
}

status cuStreamGetCtx(CUstream_st *stream, CUctx_st **context) {
  return call(__func__, needs::gpu, [&] { *context = stream_of(stream).context; });
}

status cuStreamQuery(CUstream_st *stream) {
  return call(__func__, needs::gpu, [&] { query(stream_of(stream), stream_of(stream).end()); });
}

status cuStreamSynchronize(CUstream_st *stream) {
  return call(__func__, needs::gpu, [&] {
    run_until(stream_of(stream), stream_of(stream).end());
    flush_printed_text();
  });
}

status cuStreamWaitEvent(CUstream_st *stream, CUevent_st *event, unsigned flags) {
  return call(__func__, needs::gpu, [&] {
    require(flags == 0, "the flags must be 0");
    if (const CUevent_st point = event_of(event); point.stream)
      enqueue(stream_of(stream), [point] { run_until(*point.stream, point.position); });
  });
}

status cuEventCreate(CUevent_st **event, unsigned flags) {
  return call(__func__, needs::context,
              [&] { state().events.insert(*event = new CUevent_st{current_context(), (flags & 2) == 0}); });
}

status cuEventDestroy_v2(CUevent_st *event) {
  return call(__func__, needs::gpu, [&] {
    if (event_of(event).stream)
      run_until(*event->stream, event->position);
    state().events.erase(event);
    delete event;
  });
}

status cuEventRecord(CUevent_st *event, CUstream_st *handle) {
  return call(__func__, needs::gpu, [&] {
    CUstream_st &stream = stream_of(handle);
    require(event_of(event).context == stream.context, "the event and the stream must be of one context");
    require(!event->timed || event->reached(), "a timed event must not be reused before it is reached");
    event->stream = &stream;
    event->position = stream.end() + 1;
    enqueue(stream, [event] { event->time_ns = now_ns(); });
  });
}

status cuEventQuery(CUevent_st *event) {
  return call(__func__, needs::gpu, [&] {
    if (event_of(event).stream)
      query(*event->stream, event->position);
  });
}

status cuEventSynchronize(CUevent_st *event) {
  return call(__func__, needs::gpu, [&] {
    if (event_of(event).stream)
      run_until(*event->stream, event->position);
    flush_printed_text();
  });
}

status cuEventElapsedTime(float *milliseconds, CUevent_st *start, CUevent_st *end) {
  return call(__func__, needs::gpu, [&] {
    for (CUevent_st *event : {start, end})
      require(event_of(event).timed && event->stream && event->reached(), "both must be timed and reached");
    *milliseconds = static_cast<float>(static_cast<std::int64_t>(end->time_ns - start->time_ns)) / 1e6F;
  });
}
