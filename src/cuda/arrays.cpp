#include "arrays.hpp"

#include "streams.hpp"

#include <falx/cuda/host/memory.hpp>

#include <optional>

using namespace falx::cu;

namespace {

using experimental::image_descriptor;
using experimental::image_type;

std::size_t element_bytes(const cudaChannelFormatDesc &format) {
  return (format.x + format.y + format.z + format.w) / 8;
}

sycl::image_channel_type channel_type_of(const cudaChannelFormatDesc &format, bool normalised) {
  using type = sycl::image_channel_type;
  const bool is_signed = format.f == cudaChannelFormatKindSigned;
  require(format.x == 16 || format.x == 32 || (format.x == 8 && format.f != cudaChannelFormatKindFloat),
          cudaErrorInvalidChannelDescriptor);
  if (format.f == cudaChannelFormatKindFloat)
    return format.x == 16 ? type::fp16 : type::fp32;
  if (format.x == 32)
    return is_signed ? type::signed_int32 : type::unsigned_int32;
  if (normalised)
    return format.x == 8 ? is_signed ? type::snorm_int8 : type::unorm_int8
           : is_signed   ? type::snorm_int16
                         : type::unorm_int16;
  return format.x == 8 ? is_signed ? type::signed_int8 : type::unsigned_int8
         : is_signed   ? type::signed_int16
                       : type::unsigned_int16;
}

image_descriptor plain_image(const cudaChannelFormatDesc &format, std::size_t width, std::size_t height = 0,
                             std::size_t depth = 0) {
  image_descriptor image;
  image.width = width;
  image.height = height;
  image.depth = depth;
  image.channel_type = channel_type_of(format, false);
  image.num_channels = unsigned(8 * element_bytes(format) / format.x);
  return image;
}

experimental::bindless_image_sampler sampler_of(const cudaTextureDesc &reading) {
  using mode = sycl::addressing_mode;
  // Coordinates that are not normalised cannot wrap, and CUDA clamps them.
  const mode modes[] = {reading.normalizedCoords ? mode::repeat : mode::clamp_to_edge, mode::clamp_to_edge,
                        reading.normalizedCoords ? mode::mirrored_repeat : mode::clamp_to_edge, mode::clamp};
  mode edges[3];
  for (int axis = 0; axis < 3; ++axis)
    edges[axis] = modes[reading.addressMode[axis] & 3];
  return {edges,
          reading.normalizedCoords ? sycl::coordinate_normalization_mode::normalized
                                   : sycl::coordinate_normalization_mode::unnormalized,
          reading.filterMode == cudaFilterModeLinear ? sycl::filtering_mode::linear
                                                     : sycl::filtering_mode::nearest};
}

/// A copy between whole rows of an array and linear memory, or within one row.
cudaError_t copy_bytes(cudaMemcpy3DParms copy, const cudaArray *array, std::size_t x, std::size_t y,
                       const void *linear, std::size_t pitch, std::size_t width, std::size_t rows,
                       std::optional<cudaStream_t> stream = {}) {
  return api_call([&] {
    require(array);
    const std::size_t unit = element_bytes(array->format);
    (copy.dstArray ? copy.dstPos : copy.srcPos) = {x / unit, y, 0};
    (copy.dstArray ? copy.srcPtr : copy.dstPtr) = {const_cast<void *>(linear), pitch, width, rows};
    copy.extent = {width / unit, rows, 1};
    require_success(stream ? cudaMemcpy3DAsync(&copy, *stream) : cudaMemcpy3D(&copy));
  });
}

/// The rows of an array that `bytes` bytes from column `x` cover, as a width and a count.
std::pair<std::size_t, std::size_t> as_rows(const cudaArray &array, std::size_t x, std::size_t bytes) {
  const std::size_t row = array.memory.get_descriptor().width * element_bytes(array.format);
  require(x + bytes <= row || (x == 0 && bytes % row == 0), cudaErrorNotSupported);
  return bytes <= row ? std::pair<std::size_t, std::size_t>(bytes, 1) : std::pair(row, bytes / row);
}

} // namespace

void falx::cu::copy_with_array(sycl::queue &target, const cudaMemcpy3DParms &copy) {
  const cudaArray &array = copy.dstArray ? *copy.dstArray : *copy.srcArray;
  const image_descriptor &image = array.memory.get_descriptor();
  const std::size_t unit = element_bytes(array.format);
  const auto box = [](cudaPos at) { return sycl::range<3>(at.x, at.y, at.z); };
  const sycl::range<3> extent(copy.extent.width, copy.extent.height, copy.extent.depth);
  if (copy.dstArray && copy.srcArray)
    return void(target.ext_oneapi_copy(copy.srcArray->memory.get_handle(), box(copy.srcPos),
                                       copy.srcArray->memory.get_descriptor(), array.memory.get_handle(),
                                       box(copy.dstPos), image, extent));

  const cudaPitchedPtr &linear = copy.dstArray ? copy.srcPtr : copy.dstPtr;
  const cudaPos at = copy.dstArray ? copy.srcPos : copy.dstPos;
  const image_descriptor rows = plain_image(array.format, at.x / unit + extent[0],
                                            std::max(linear.ysize, at.y + extent[1]), at.z + extent[2]);
  const sycl::range<3> start(at.x / unit, at.y, at.z);
  if (copy.dstArray)
    target.ext_oneapi_copy(linear.ptr, start, rows, linear.pitch, array.memory.get_handle(), box(copy.dstPos),
                           image, extent);
  else
    target.ext_oneapi_copy(array.memory.get_handle(), box(copy.srcPos), image, linear.ptr, start, rows,
                           linear.pitch, extent);
  wait_if_pageable(target, linear.ptr, linear.ptr);
}

inline namespace falx_cuda {

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format, cudaExtent extent,
                              unsigned flags) {
  return api_call([&] {
    image_descriptor image = plain_image(*format, extent.width, extent.height, extent.depth);
    if (flags & (cudaArrayLayered | cudaArrayCubemap)) {
      image.type = flags & cudaArrayCubemap ? image_type::cubemap : image_type::array;
      image.array_size = unsigned(std::exchange(image.depth, 0));
    }
    *array = new cudaArray{*format, {image, device(), context()}};
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return api_call([&] { delete array; });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t array) {
  return api_call([&] {
    require(array);
    *format = array->format;
  });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, std::size_t x, std::size_t y, const void *from,
                                std::size_t pitch, std::size_t width, std::size_t rows,
                                cudaMemcpyKind /*kind*/) {
  cudaMemcpy3DParms copy{};
  copy.dstArray = to;
  return copy_bytes(copy, to, x, y, from, pitch, width, rows);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, std::size_t x, std::size_t y, const void *from,
                                     std::size_t pitch, std::size_t width, std::size_t rows,
                                     cudaMemcpyKind /*kind*/, cudaStream_t stream) {
  cudaMemcpy3DParms copy{};
  copy.dstArray = to;
  return copy_bytes(copy, to, x, y, from, pitch, width, rows, stream);
}

cudaError_t cudaMemcpy2DFromArray(void *to, std::size_t pitch, cudaArray_const_t from, std::size_t x,
                                  std::size_t y, std::size_t width, std::size_t rows,
                                  cudaMemcpyKind /*kind*/) {
  cudaMemcpy3DParms copy{};
  copy.srcArray = const_cast<cudaArray *>(from);
  return copy_bytes(copy, from, x, y, to, pitch, width, rows);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, std::size_t x, std::size_t y, const void *from,
                              std::size_t bytes, cudaMemcpyKind kind) {
  return api_call([&] {
    require(to);
    const auto [width, rows] = as_rows(*to, x, bytes);
    require_success(cudaMemcpy2DToArray(to, x, y, from, width, width, rows, kind));
  });
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, std::size_t x, std::size_t y,
                                std::size_t bytes, cudaMemcpyKind kind) {
  return api_call([&] {
    require(from);
    const auto [width, rows] = as_rows(*from, x, bytes);
    require_success(cudaMemcpy2DFromArray(to, width, from, x, y, width, rows, kind));
  });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *reading, const cudaResourceViewDesc * /*view*/) {
  return api_call([&] {
    const auto open = [&](const cudaChannelFormatDesc &format, image_descriptor image,
                          const auto &...memory) {
      image.channel_type = channel_type_of(format, reading->readMode == cudaReadModeNormalizedFloat);
      *texture =
          experimental::create_image(memory..., sampler_of(*reading), image, device(), context()).raw_handle;
    };
    if (resource->resType == cudaResourceTypeArray) {
      const cudaArray *array = resource->res.array.array;
      require(array, cudaErrorInvalidResourceHandle);
      open(array->format, array->memory.get_descriptor(), array->memory.get_handle());
    } else if (resource->resType == cudaResourceTypeLinear) {
      const auto &[start, format, bytes] = resource->res.linear;
      require(element_bytes(format) != 0, cudaErrorInvalidChannelDescriptor);
      open(format, plain_image(format, bytes / element_bytes(format)), start, std::size_t{0});
    } else {
      const auto &[start, format, width, height, pitch] = resource->res.pitch2D;
      open(format, plain_image(format, width, height), start, pitch);
    }
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return api_call([&] {
    if (experimental::sampled_image_handle handle(texture); texture != 0)
      experimental::destroy_image_handle(handle, device(), context());
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface, const cudaResourceDesc *resource) {
  return api_call([&] {
    require(resource->resType == cudaResourceTypeArray && resource->res.array.array);
    const experimental::image_mem &memory = resource->res.array.array->memory;
    *surface = experimental::create_image(memory.get_handle(), memory.get_descriptor(), device(), context())
                   .raw_handle;
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return api_call([&] {
    if (experimental::unsampled_image_handle handle(surface); surface != 0)
      experimental::destroy_image_handle(handle, device(), context());
  });
}

} // namespace falx_cuda
