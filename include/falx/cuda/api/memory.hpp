// Allocations and copies.
#pragma once

#include <falx/cuda/api/streams.hpp>

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
enum cudaMemoryType {
  cudaMemoryTypeUnregistered,
  cudaMemoryTypeHost,
  cudaMemoryTypeDevice,
  cudaMemoryTypeManaged
};

enum {
  cudaHostAllocDefault = 0,
  cudaHostAllocPortable = 1,
  cudaHostAllocMapped = 2,
  cudaHostAllocWriteCombined = 4
};
enum {
  cudaHostRegisterDefault = 0,
  cudaHostRegisterPortable = 1,
  cudaHostRegisterMapped = 2,
  cudaHostRegisterReadOnly = 8
};
enum { cudaMemAttachGlobal = 1, cudaMemAttachHost = 2, cudaMemAttachSingle = 4 };

// NOLINTBEGIN(modernize-use-using)
typedef struct cudaArray *cudaArray_t;
typedef const struct cudaArray *cudaArray_const_t;
// NOLINTEND(modernize-use-using)

struct cudaPointerAttributes {
  enum cudaMemoryType type;
  int device;
  void *devicePointer, *hostPointer;
};
struct cudaExtent {
  size_t width, height, depth;
};
struct cudaPos {
  size_t x, y, z;
};
struct cudaPitchedPtr {
  void *ptr;
  size_t pitch, xsize, ysize;
};
/// Widths and places along x count elements if there is an array, and otherwise bytes.
struct cudaMemcpy3DParms {
  cudaArray_t srcArray;
  struct cudaPos srcPos;
  struct cudaPitchedPtr srcPtr;
  cudaArray_t dstArray;
  struct cudaPos dstPos;
  struct cudaPitchedPtr dstPtr;
  struct cudaExtent extent;
  enum cudaMemcpyKind kind;
};

FALX_CUDA_API_BEGIN
FALX_CUDA_CALL(cudaMalloc, void **result, size_t bytes);
FALX_CUDA_CALL(cudaMallocHost, void **result, size_t bytes, unsigned flags FALX_CUDA_DEFAULT(0));
FALX_CUDA_CALL(cudaHostAlloc, void **result, size_t bytes, unsigned flags);
FALX_CUDA_CALL(cudaMallocManaged, void **result, size_t bytes,
               unsigned flags FALX_CUDA_DEFAULT(cudaMemAttachGlobal));
FALX_CUDA_CALL(cudaMallocPitch, void **result, size_t *pitch, size_t width, size_t rows);
FALX_CUDA_CALL(cudaMallocAsync, void **result, size_t bytes, cudaStream_t stream);
FALX_CUDA_CALL(cudaHostGetDevicePointer, void **result, void *host, unsigned flags);
FALX_CUDA_CALL(cudaMalloc3D, struct cudaPitchedPtr *result, struct cudaExtent extent);
FALX_CUDA_CALL(cudaFree, void *pointer);
FALX_CUDA_CALL(cudaFreeHost, void *pointer);
FALX_CUDA_CALL(cudaFreeAsync, void *pointer, cudaStream_t stream);
FALX_CUDA_CALL(cudaHostRegister, void *start, size_t bytes, unsigned flags);
FALX_CUDA_CALL(cudaHostUnregister, void *start);
FALX_CUDA_CALL(cudaPointerGetAttributes, struct cudaPointerAttributes *attributes, const void *pointer);

FALX_CUDA_CALL(cudaMemcpy, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind);
FALX_CUDA_CALL(cudaMemcpyAsync, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
               cudaStream_t stream FALX_CUDA_DEFAULT(nullptr));
FALX_CUDA_CALL(cudaMemcpy2D, void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
               size_t rows, enum cudaMemcpyKind kind);
FALX_CUDA_CALL(cudaMemcpy2DAsync, void *to, size_t to_pitch, const void *from, size_t from_pitch,
               size_t width, size_t rows, enum cudaMemcpyKind kind,
               cudaStream_t stream FALX_CUDA_DEFAULT(nullptr));
FALX_CUDA_CALL(cudaMemcpy3D, const struct cudaMemcpy3DParms *copy);
FALX_CUDA_CALL(cudaMemcpy3DAsync, const struct cudaMemcpy3DParms *copy,
               cudaStream_t stream FALX_CUDA_DEFAULT(nullptr));
FALX_CUDA_CALL(cudaMemset, void *to, int value, size_t bytes);
FALX_CUDA_CALL(cudaMemsetAsync, void *to, int value, size_t bytes,
               cudaStream_t stream FALX_CUDA_DEFAULT(nullptr));
FALX_CUDA_CALL(cudaMemset2D, void *to, size_t pitch, int value, size_t width, size_t rows);
FALX_CUDA_CALL(cudaMemset2DAsync, void *to, size_t pitch, int value, size_t width, size_t rows,
               cudaStream_t stream FALX_CUDA_DEFAULT(nullptr));
FALX_CUDA_CALL(cudaMemset3D, struct cudaPitchedPtr to, int value, struct cudaExtent extent);
FALX_CUDA_CALL(cudaMemset3DAsync, struct cudaPitchedPtr to, int value, struct cudaExtent extent,
               cudaStream_t stream FALX_CUDA_DEFAULT(nullptr));
FALX_CUDA_CALL(cudaMemcpyPeer, void *to, int to_device, const void *from, int from_device, size_t bytes);
FALX_CUDA_CALL(cudaMemcpyPeerAsync, void *to, int to_device, const void *from, int from_device, size_t bytes,
               cudaStream_t stream FALX_CUDA_DEFAULT(nullptr));
FALX_CUDA_API_END
