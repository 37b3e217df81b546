// Status codes, streams and events.
#include "migrate/rules/rule.hpp"

namespace falx::migrate {

void add_runtime(rule_table &table) {
  table.use_part("status");
  table.rename("cudaError_t cudaError", "cu::status");
  table.rename("cudaSuccess", "cu::success");
  table.rename("cudaErrorInvalidValue", "cu::invalid_value");
  table.rename("cudaErrorMemoryAllocation", "cu::out_of_memory");
  table.rename("cudaErrorInvalidConfiguration", "cu::invalid_configuration");
  table.rename("cudaErrorInsufficientDriver", "cu::insufficient_driver");
  table.rename("cudaErrorNoDevice", "cu::no_device");
  table.rename("cudaErrorInvalidDevice", "cu::invalid_device");
  table.rename("cudaErrorNotReady", "cu::not_ready");
  table.rename("cudaErrorLaunchFailure", "cu::launch_failure");
  table.rename("cudaErrorNotSupported", "cu::not_supported");
  table.rename("cudaErrorUnknown", "cu::unknown_error");
  table.rename("cudaGetLastError", "cu::get_last_error");
  table.rename("cudaPeekAtLastError", "cu::peek_last_error");
  table.rename("cudaGetErrorString", "cu::describe");
  table.rename("cudaGetErrorName", "cu::name_of");

  table.rewrite(
      "cudaFuncSetCacheConfig cudaFuncSetAttribute cudaFuncSetSharedMemConfig cudaDeviceSetCacheConfig "
      "cudaDeviceSetSharedMemConfig cudaSetDeviceFlags cudaDeviceSetLimit cudaMemAdvise cudaMemPrefetchAsync "
      "cudaHostRegister cudaHostUnregister cudaProfilerStart cudaProfilerStop cudaMemPoolSetAttribute "
      "cudaMemPoolTrimTo",
      "cu::ignore_hint()");

  table.use_part("queues");
  table.rename("cudaDeviceSynchronize", "cu::synchronize", throws);
  table.rename("cudaDeviceReset", "cu::reset_device", throws);
  table.rename("cudaStream_t", "cu::stream");
  table.rename("cudaStreamDefault", "cu::blocking");
  table.rename("cudaStreamNonBlocking", "cu::non_blocking");
  table.rename("cudaStreamLegacy", "cu::stream()");
  table.rename("cudaStreamCreate cudaStreamCreateWithFlags", "cu::create_stream", throws);
  table.rewrite("cudaStreamCreateWithPriority", "cu::create_stream($0, $1)", throws);
  table.rename("cudaDeviceGetStreamPriorityRange", "cu::get_priorities");
  table.rename("cudaStreamDestroy", "cu::destroy_stream", throws);
  table.rewrite("cudaStreamSynchronize", "cu::queue($0).wait_and_throw()", throws);
  table.rename("cudaStreamQuery", "cu::query_stream");
  table.rename("cudaLaunchHostFunc", "cu::enqueue_host_function", throws);

  table.use_part("events");
  table.rename("cudaEvent_t", "cu::event");
  table.rename("cudaEventDefault", "cu::timed");
  table.rename("cudaEventBlockingSync", "cu::blocking_sync");
  table.rename("cudaEventDisableTiming", "cu::untimed");
  table.rename("cudaEventCreate cudaEventCreateWithFlags", "cu::create_event", throws);
  table.rename("cudaEventDestroy", "cu::destroy_event", throws);
  table.rename("cudaEventRecord", "cu::record_event", throws);
  table.rewrite("cudaEventSynchronize", "%0->last.wait_and_throw()", throws);
  table.rename("cudaEventQuery", "cu::query_event");
  table.rename("cudaEventElapsedTime", "cu::elapsed_time", throws);
  table.rewrite("cudaStreamWaitEvent", "cu::queue($0).ext_oneapi_submit_barrier({%1->last})", throws);
}

} // namespace falx::migrate
