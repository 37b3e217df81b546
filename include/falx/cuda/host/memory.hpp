#pragma once

#include "queues.hpp"

// Memory, where CUDA's calls promise more than SYCL's. No name is the C library's, since a call such as
// free(events) would find it here too.

namespace falx::cu {

/// SYCL tells the direction of a copy from its pointers.
enum copy_kind { host_to_host, host_to_device, device_to_host, device_to_device, any_direction };

template <class T> void allocate(T **result, std::size_t bytes, sycl::usm::alloc kind) {
  *result = static_cast<T *>(sycl::aligned_alloc(256, bytes, device(), context(), kind));
  if (!*result && bytes != 0)
    throw sycl::exception(sycl::errc::memory_allocation, "no room for " + std::to_string(bytes) + " bytes");
}

template <class T> void malloc_device(T **result, std::size_t bytes) {
  cu::allocate(result, bytes, sycl::usm::alloc::device);
}
template <class T> void malloc_host(T **result, std::size_t bytes) {
  cu::allocate(result, bytes, sycl::usm::alloc::host);
}
template <class T> void malloc_shared(T **result, std::size_t bytes) {
  cu::allocate(result, bytes, sycl::usm::alloc::shared);
}
inline std::size_t pitch_for(std::size_t width) { return (width + 511) / 512 * 512; }

template <class T> void malloc_pitched(T **result, std::size_t *pitch, std::size_t width, std::size_t rows) {
  *pitch = pitch_for(width);
  cu::malloc_device(result, *pitch * rows);
}

struct extent {
  std::size_t width, height, depth;
};
struct pitched_pointer {
  void *ptr;
  std::size_t pitch, xsize, ysize;
};

inline void malloc_3d(pitched_pointer *result, extent size) {
  *result = {nullptr, 0, size.width, size.height};
  cu::malloc_pitched(&result->ptr, &result->pitch, size.width, size.height * size.depth);
}

// Only hints take these.
struct location {
  int type, id;
};
struct pool {};

inline sycl::usm::alloc kind_of(const void *pointer) { return sycl::get_pointer_type(pointer, context()); }

/// Waits for the device first.
inline status deallocate(void *pointer) {
  if (pointer && kind_of(pointer) == sycl::usm::alloc::unknown)
    return record(invalid_value, "the pointer to free is not that of a live allocation");
  return pointer ? attempt([&] { synchronize(), sycl::free(pointer, context()); }) : success;
}

template <class T> void device_pointer(T **result, void *host) {
  if (kind_of(host) == sycl::usm::alloc::unknown)
    throw sycl::exception(sycl::errc::invalid, "kernels can use only host memory that SYCL allocated");
  *result = static_cast<T *>(host);
}

/// Ordinary host memory may be used again as soon as a copy returns.
inline void wait_if_pageable(sycl::queue &target, const void *to, const void *from) {
  if (kind_of(to) == sycl::usm::alloc::unknown || kind_of(from) == sycl::usm::alloc::unknown)
    target.wait();
}

inline void copy_rows(sycl::queue &target, void *to, std::size_t to_pitch, const void *from,
                      std::size_t from_pitch, std::size_t width, std::size_t rows) {
  if (to_pitch == width && from_pitch == width)
    width *= std::exchange(rows, 1);
  for (std::size_t row = 0; row < rows && width != 0; ++row)
    target.memcpy(static_cast<char *>(to) + row * to_pitch,
                  static_cast<const char *>(from) + row * from_pitch, width);
  wait_if_pageable(target, to, from);
}

inline void set_rows(sycl::queue &target, void *to, std::size_t pitch, int value, std::size_t width,
                     std::size_t rows) {
  if (pitch == width)
    width *= std::exchange(rows, 1);
  for (std::size_t row = 0; row < rows && width != 0; ++row)
    target.memset(static_cast<char *>(to) + row * pitch, value, width);
}

inline void memcpy_async(void *to, const void *from, std::size_t bytes, stream on = nullptr) {
  copy_rows(queue(on), to, bytes, from, bytes, bytes, 1);
}

inline void memcpy_2d_async(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                            std::size_t width, std::size_t rows, stream on = nullptr) {
  copy_rows(queue(on), to, to_pitch, from, from_pitch, width, rows);
}

inline void memcpy_2d(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                      std::size_t width, std::size_t rows) {
  memcpy_2d_async(to, to_pitch, from, from_pitch, width, rows);
  queue().wait();
}

inline void memset_2d_async(void *to, std::size_t pitch, int value, std::size_t width, std::size_t rows,
                            stream on = nullptr) {
  set_rows(queue(on), to, pitch, value, width, rows);
}

/// Waits only if the host could see the memory.
inline void memset_2d(void *to, std::size_t pitch, int value, std::size_t width, std::size_t rows) {
  memset_2d_async(to, pitch, value, width, rows);
  if (kind_of(to) != sycl::usm::alloc::device)
    queue().wait();
}

inline void memset_1d(void *to, int value, std::size_t bytes) { memset_2d(to, bytes, value, bytes, 1); }

} // namespace falx::cu
