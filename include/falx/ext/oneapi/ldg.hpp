// sycl_ext_oneapi_cuda_tex_cache_read: loads through the read-only cache.
#pragma once

#include <falx/primitives/primitives.hpp>

namespace sycl::ext::oneapi::experimental::cuda {

/// `pointer` is to global memory that nothing writes during the kernel.
template <class T> FALX_HD T ldg(const T *pointer) {
  return *static_cast<const T *>(falx::primitive::read_only(pointer));
}

} // namespace sycl::ext::oneapi::experimental::cuda
