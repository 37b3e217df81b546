// The mock's entry points for streams, events and launches.
#include "machine.hpp"

#include <falx/abi/gpu.hpp>
#include <falx/abi/targets/nvptx.hpp>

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

} // namespace

status cuStreamCreate(CUstream_st **stream, unsigned) {
  return call(__func__, needs::context,
              [&] { state().streams.insert(*stream = new CUstream_st{current_context()}); });
}

status cuStreamGetCtx(CUstream_st *stream, CUctx_st **context) {
  return call(__func__, needs::gpu, [&] { *context = stream_of(stream).context; });
}

status cuStreamQuery(CUstream_st *stream) {
  return call(__func__, needs::gpu, [&] { query(stream_of(stream), stream_of(stream).end()); });
}

status cuStreamSynchronize(CUstream_st *stream) {
  return call(__func__, needs::gpu, [&] { run_until(stream_of(stream), stream_of(stream).end()); });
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
    enqueue(stream, [event] {
      event->time_ns = std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
    });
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
  });
}

status cuEventElapsedTime(float *milliseconds, CUevent_st *start, CUevent_st *end) {
  return call(__func__, needs::gpu, [&] {
    for (CUevent_st *event : {start, end})
      require(event_of(event).timed && event->stream && event->reached(), "both must be timed and reached");
    *milliseconds = static_cast<float>(static_cast<std::int64_t>(end->time_ns - start->time_ns)) / 1e6F;
  });
}

status cuLaunchKernel(CUfunc_st *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x,
                      unsigned y, unsigned z, unsigned shared_bytes, CUstream_st *handle, void **parameters,
                      void **extra) {
  return call(__func__, needs::gpu, [&] {
    CUstream_st &stream = stream_of(handle);
    if (current_context() != function->context) // No violation: the runtime may try again.
      throw refusal{current_context() ? status::invalid_handle : status::invalid_context};
    require(stream.context == function->context, "the function and the stream must be of one context");
    require(grid_x - 1 < 0x7fffffffU && grid_y - 1 < 65535 && grid_z - 1 < 65535,
            "the grid must be in its limits");
    require(std::uint64_t{x} * y * z - 1 < 1024 && z <= 64, "the block must be in its limits");
    require(shared_bytes <= static_cast<unsigned>(function->max_shared_bytes),
            "shared memory must be allowed");
    require(parameters && !extra, "the parameters come in one way");
    const image *code = function->code;
    if (code && code->closure_bytes > falx::abi::nvptx::largest_closure_parameter) {
      enqueue(stream, [code, closure = *static_cast<void **>(parameters[0])] { code->run(closure); });
    } else if (code) {
      const auto *bytes = static_cast<const std::byte *>(parameters[0]);
      enqueue(stream, [code, closure = std::vector(bytes, bytes + code->closure_bytes)] {
        code->run(closure.data());
      });
    }
  });
}

status cuLaunchKernelEx(const early_launch *call, CUfunc_st *function, void **parameters, void **extra) {
  return cuLaunchKernel(function, call->blocks[0], call->blocks[1], call->blocks[2], call->block[0],
                        call->block[1], call->block[2], call->shared_bytes, call->stream, parameters, extra);
}
