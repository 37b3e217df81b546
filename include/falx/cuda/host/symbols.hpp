#pragma once

#include "memory.hpp"

// __device__ and __constant__ variables.

namespace falx::cu {

using experimental::device_global;

/// Has a variable start with `value` on every device.
struct initial_value {
  template <class T, class Properties>
  initial_value(device_global<T, Properties> &variable, const same<T> &value) {
    const auto *bytes = reinterpret_cast<const char *>(const_cast<const std::remove_cv_t<T> *>(&value));
    initialisers().emplace_back([&variable, copy = std::vector(bytes, bytes + sizeof(T))](
                                    sycl::queue &target) { target.memcpy(variable, copy.data()).wait(); });
  }

  /// It starts as zero by itself, but not after a reset.
  template <class T, class Properties> explicit initial_value(device_global<T, Properties> &variable) {
    initialisers().emplace_back([&variable](sycl::queue &target) {
      if (runtime().states[current_device].was_reset)
        target.memcpy(variable, std::vector<char>(sizeof(T)).data()).wait();
    });
  }
};

/// The memory of a `__managed__` variable. Kernels find it through `address`.
template <class T, class Properties>
T *managed(device_global<T *, Properties> &address, const same<T> &value = {}) {
  T *memory = nullptr;
  cu::malloc_shared(&memory, sizeof(T));
  memcpy(const_cast<std::remove_cv_t<T> *>(memory), const_cast<const std::remove_cv_t<T> *>(&value),
         sizeof(T));
  const initial_value announced(address, memory);
  return memory;
}

/// Only a kernel can take the address, so `address_of` runs as one.
template <class T, class Function> void symbol_address(T **result, Function address_of) {
  void **slot = sycl::malloc_host<void *>(1, context());
  queue().single_task([=] { *slot = address_of(); }).wait();
  *result = static_cast<T *>(*slot);
  sycl::free(slot, context());
}

} // namespace falx::cu
