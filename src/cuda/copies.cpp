#include "arrays.hpp"
#include "streams.hpp"

#include <falx/cuda/host/memory.hpp>

using namespace falx::cu;

namespace {

bool is_device_memory(const void *pointer) { return kind_of(pointer) == sycl::usm::alloc::device; }

/// The calls without a stream return once the host could see their effect.
cudaError_t finish(cudaError_t status, bool host_can_see) {
  return status == cudaSuccess && host_can_see ? cudaStreamSynchronize(nullptr) : status;
}

char *start_of(const cudaPitchedPtr &memory, cudaPos at, std::size_t slice) {
  return static_cast<char *>(memory.ptr) + ((at.z + slice) * memory.ysize + at.y) * memory.pitch + at.x;
}

} // namespace

inline namespace falx_cuda {

cudaError_t cudaMemcpy2DAsync(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                              std::size_t width, std::size_t rows, cudaMemcpyKind /*kind*/,
                              cudaStream_t stream) {
  return enqueue(stream, cudaGraphNodeTypeMemcpy, [=](sycl::queue &target) {
    require(width <= to_pitch && width <= from_pitch, cudaErrorInvalidPitchValue);
    require((to && from) || width * rows == 0);
    copy_rows(target, to, to_pitch, from, from_pitch, width, rows);
  });
}

cudaError_t cudaMemcpy2D(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                         std::size_t width, std::size_t rows, cudaMemcpyKind kind) {
  return finish(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, rows, kind),
                !is_device_memory(to) || !is_device_memory(from));
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemcpy(void *to, const void *from, std::size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
  return enqueue(stream, cudaGraphNodeTypeMemcpy, [copy = *copy](sycl::queue &target) {
    if (copy.srcArray || copy.dstArray)
      return copy_with_array(target, copy);
    for (std::size_t slice = 0; slice < copy.extent.depth; ++slice)
      copy_rows(target, start_of(copy.dstPtr, copy.dstPos, slice), copy.dstPtr.pitch,
                start_of(copy.srcPtr, copy.srcPos, slice), copy.srcPtr.pitch, copy.extent.width,
                copy.extent.height);
  });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) { return finish(cudaMemcpy3DAsync(copy), true); }

cudaError_t cudaMemset2DAsync(void *to, std::size_t pitch, int value, std::size_t width, std::size_t rows,
                              cudaStream_t stream) {
  return enqueue(stream, cudaGraphNodeTypeMemset, [=](sycl::queue &target) {
    require(to || width * rows == 0);
    set_rows(target, to, pitch, value, width, rows);
  });
}

cudaError_t cudaMemset2D(void *to, std::size_t pitch, int value, std::size_t width, std::size_t rows) {
  return finish(cudaMemset2DAsync(to, pitch, value, width, rows), !is_device_memory(to));
}

cudaError_t cudaMemsetAsync(void *to, int value, std::size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemset(void *to, int value, std::size_t bytes) {
  return cudaMemset2D(to, bytes, value, bytes, 1);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
  return api_call([&] {
    for (std::size_t slice = 0; slice < extent.depth; ++slice)
      require_success(
          cudaMemset2DAsync(start_of(to, {}, slice), to.pitch, value, extent.width, extent.height, stream));
  });
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return finish(cudaMemset3DAsync(to, value, extent), !is_device_memory(to.ptr));
}

cudaError_t cudaMemcpyPeer(void *to, int /*to_device*/, const void *from, int /*from_device*/,
                           std::size_t bytes) {
  return finish(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault), true);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int /*to_device*/, const void *from, int /*from_device*/,
                                std::size_t bytes, cudaStream_t stream) {
  return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
}

} // namespace falx_cuda
