#include "streams.hpp"

#include <falx/cuda/host/events.hpp>

#include <map>

using namespace falx::cu;

struct CUstream_st {
  falx::cu::stream queue;
  capture_point captured;
};

struct CUevent_st : event_state {
  capture_point captured;
  bool is_recorded = false;
};

namespace falx::cu {
namespace {

/// Null for the null stream.
cudaStream_t resolved(cudaStream_t stream) {
  if (stream != cudaStreamPerThread)
    return stream == cudaStreamLegacy ? nullptr : stream;
  cudaStream_t &own = (*[] {
    thread_local auto *const by_device = new std::map<int, cudaStream_t>;
    return by_device;
  }())[current_device];
  if (!own)
    require_success(cudaStreamCreate(&own));
  return own;
}

} // namespace

capture_point *capture_of(cudaStream_t stream) {
  stream = resolved(stream);
  return stream && stream->captured.is_live() ? &stream->captured : nullptr;
}

void add_captured(capture_point &point, cudaGraphNodeType type, graph_command command) {
  require(!point.of->is_invalid, cudaErrorStreamCaptureInvalidated);
  point.after = {&point.of->graph->nodes.emplace_back(CUgraphNode_st{type, std::move(command), point.after})};
}

sycl::queue &queue_of(cudaStream_t stream) {
  if (capture_point *point = capture_of(stream)) {
    point->of->is_invalid = true;
    throw refusal{cudaErrorStreamCaptureUnsupported};
  }
  stream = resolved(stream);
  return queue(stream ? stream->queue : nullptr);
}

void await(const std::function<void()> &wait) {
  try {
    wait();
  } catch (const sycl::exception &error) {
    std::fprintf(stderr, "falx: %s\n", error.what());
    throw refusal{cudaErrorLaunchFailure};
  }
}

} // namespace falx::cu

inline namespace falx_cuda {

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  return api_call([&] {
    require(stream && flags <= cudaStreamNonBlocking);
    auto made = std::make_unique<CUstream_st>();
    create_stream(&made->queue, flags);
    *stream = made.release();
  });
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) { return cudaStreamCreateWithFlags(stream, 0); }

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaStreamGetPriority(cudaStream_t /*stream*/, int *priority) {
  return cudaDeviceGetStreamPriorityRange(priority, nullptr);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api_call([&] {
    require(stream && stream != cudaStreamLegacy && stream != cudaStreamPerThread,
            cudaErrorInvalidResourceHandle);
    const std::unique_ptr<CUstream_st> doomed(stream);
    await([&] { destroy_stream(doomed->queue); });
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
  return api_call([&] { *flags = resolved(stream) ? resolved(stream)->queue->flags : blocking; });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api_call([&] { await([&] { queue_of(stream).wait_and_throw(); }); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  bool is_empty = true;
  const cudaError_t status = api_call([&] { is_empty = queue_of(stream).ext_oneapi_empty(); });
  return is_empty ? status : cudaErrorNotReady;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return api_call([&] {
    require(event, cudaErrorInvalidResourceHandle);
    capture_point *point = capture_of(stream);
    if (!event->captured.is_live()) {
      require(!point || !event->is_recorded, cudaErrorStreamCaptureIsolation);
      if (!point)
        queue_of(stream).ext_oneapi_submit_barrier({event->last});
    } else if (point) {
      require(point->of == event->captured.of, cudaErrorStreamCaptureIsolation);
      point->after.insert(point->after.end(), event->captured.after.begin(), event->captured.after.end());
    } else {
      require(resolved(stream), cudaErrorStreamCaptureIsolation);
      resolved(stream)->captured = event->captured;
    }
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
  return enqueue(stream, cudaGraphNodeTypeHost, [=](sycl::queue &target) {
    target.submit([&](sycl::handler &cgh) { cgh.host_task([=] { function(data); }); });
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void *data,
                                  unsigned /*flags*/) {
  return api_call([&] {
    queue_of(stream).submit(
        [&](sycl::handler &cgh) { cgh.host_task([=] { function(stream, cudaSuccess, data); }); });
  });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  return cudaError_t(get_priorities(least, greatest));
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  return api_call([&] {
    require(resolved(stream), cudaErrorStreamCaptureUnsupported);
    require(!capture_of(stream), cudaErrorIllegalState);
    capture_point &point = resolved(stream)->captured = {std::make_shared<capture>(), {}};
    point.of->origin = resolved(stream);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  return api_call([&] {
    const capture_point *point = capture_of(stream);
    require(point && point->of->origin == resolved(stream), cudaErrorIllegalState);
    std::unique_ptr<CUgraph_st> made = std::move(point->of->graph);
    *graph = point->of->is_invalid ? nullptr : made.release();
    require(*graph, cudaErrorStreamCaptureInvalidated);
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  return api_call([&] {
    const capture_point *point = capture_of(stream);
    *status = !point                  ? cudaStreamCaptureStatusNone
              : point->of->is_invalid ? cudaStreamCaptureStatusInvalidated
                                      : cudaStreamCaptureStatusActive;
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  return api_call([&] {
    require(event);
    *event = new CUevent_st{{{}, flags}, {}};
  });
}

cudaError_t cudaEventCreate(cudaEvent_t *event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api_call([&] {
    require(event, cudaErrorInvalidResourceHandle);
    delete event;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return api_call([&] {
    require(event, cudaErrorInvalidResourceHandle);
    const capture_point *point = capture_of(stream);
    event->captured = point ? *point : capture_point();
    event->is_recorded = !point;
    if (!point)
      record_event(event, resolved(stream) ? resolved(stream)->queue : nullptr);
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api_call([&] {
    require(event, cudaErrorInvalidResourceHandle);
    await([&] { event->last.wait_and_throw(); });
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return event ? cudaError_t(query_event(event))
               : api_call([] { throw refusal{cudaErrorInvalidResourceHandle}; });
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  return api_call([&] {
    for (const CUevent_st *each : {start, stop})
      require(each && each->is_recorded && !(each->flags & untimed), cudaErrorInvalidResourceHandle);
    elapsed_time(milliseconds, start, stop);
  });
}

} // namespace falx_cuda
