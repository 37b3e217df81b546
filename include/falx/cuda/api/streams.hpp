// Streams and events.
#pragma once

#include <falx/cuda/api/errors.hpp>

// Other libraries declare these two structs for themselves.
// NOLINTBEGIN(modernize-use-using)
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef void (*cudaHostFn_t)(void *data);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void *data);
// NOLINTEND(modernize-use-using)

#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaStreamDefault 0 // Programs pass it as a stream too.

enum { cudaStreamNonBlocking = 1 };
enum { cudaEventDefault = 0, cudaEventBlockingSync = 1, cudaEventDisableTiming = 2 };
enum { cudaEventRecordDefault = 0, cudaEventWaitDefault = 0 };

FALX_CUDA_API_BEGIN
FALX_CUDA_CALL(cudaStreamCreate, cudaStream_t *stream);
FALX_CUDA_CALL(cudaStreamCreateWithFlags, cudaStream_t *stream, unsigned flags);
FALX_CUDA_CALL(cudaStreamDestroy, cudaStream_t stream);
FALX_CUDA_CALL(cudaStreamGetFlags, cudaStream_t stream, unsigned *flags);
FALX_CUDA_CALL(cudaStreamSynchronize, cudaStream_t stream);
FALX_CUDA_CALL(cudaStreamQuery, cudaStream_t stream);
FALX_CUDA_CALL(cudaStreamWaitEvent, cudaStream_t stream, cudaEvent_t event,
               unsigned flags FALX_CUDA_DEFAULT(0));
FALX_CUDA_CALL(cudaLaunchHostFunc, cudaStream_t stream, cudaHostFn_t function, void *data);
FALX_CUDA_CALL(cudaStreamAddCallback, cudaStream_t stream, cudaStreamCallback_t function, void *data,
               unsigned flags);

// There is one priority, as on some of NVIDIA's devices.
FALX_CUDA_CALL(cudaDeviceGetStreamPriorityRange, int *least, int *greatest);
FALX_CUDA_CALL(cudaStreamCreateWithPriority, cudaStream_t *stream, unsigned flags, int priority);
FALX_CUDA_CALL(cudaStreamGetPriority, cudaStream_t stream, int *priority);

FALX_CUDA_CALL(cudaEventCreate, cudaEvent_t *event);
FALX_CUDA_CALL(cudaEventCreateWithFlags, cudaEvent_t *event, unsigned flags);
FALX_CUDA_CALL(cudaEventDestroy, cudaEvent_t event);
FALX_CUDA_CALL(cudaEventRecord, cudaEvent_t event, cudaStream_t stream FALX_CUDA_DEFAULT(nullptr));
FALX_CUDA_CALL(cudaEventSynchronize, cudaEvent_t event);
FALX_CUDA_CALL(cudaEventQuery, cudaEvent_t event);
FALX_CUDA_CALL(cudaEventElapsedTime, float *milliseconds, cudaEvent_t start, cudaEvent_t stop);
FALX_CUDA_API_END
