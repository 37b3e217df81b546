// Pointers to a device's memory, and the policies that say where an algorithm runs.
#pragma once

#include "../algorithms/workers.hpp"
#include "../device/target.hpp"
#include "iterators.hpp"

#include <ostream>
#include <stdexcept>

namespace thrust {

struct system_error : std::runtime_error {
  explicit system_error(cudaError_t status) : runtime_error(cudaGetErrorString(status)), status_(status) {}
  std::error_code code() const { return {status_, std::generic_category()}; }

private:
  cudaError_t status_;
};
namespace system {
using thrust::system_error;
} // namespace system

} // namespace thrust

namespace falx::cu::algorithms {

inline void check(cudaError_t status) {
  if (status == cudaErrorMemoryAllocation)
    throw std::bad_alloc();
  if (status != cudaSuccess)
    throw thrust::system_error(status);
}

/// Either end may be a device's memory.
inline void move_bytes(void *to, const void *from, std::size_t bytes, cudaStream_t stream = nullptr) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
  check(cudaStreamSynchronize(stream));
}

template <class T> T fetch(const T *from, cudaStream_t stream = nullptr) {
  alignas(T) char bytes[sizeof(T)];
  move_bytes(bytes, from, sizeof(T), stream);
  return *reinterpret_cast<T *>(bytes);
}

/// Thrust's algorithms find their own memory, and are done when they return.
class blocking_worker {
public:
  static constexpr bool is_serial = false;

  explicit blocking_worker(cudaStream_t stream) : launcher_(stream, nullptr, true) {}
  blocking_worker(const blocking_worker &) = delete;
  ~blocking_worker() {
    cudaStreamSynchronize(launcher_.stream());
    std::for_each(owned_.begin(), owned_.end(), cudaFree);
  }

  template <class Body> void each(std::size_t count, Body body) { launcher_.each(count, body); }
  template <class T> T *allocate(std::size_t count) {
    check(cudaMalloc(&owned_.emplace_back(), count * sizeof(T)));
    return static_cast<T *>(owned_.back());
  }
  template <class T> T fetch(const T *result) { return algorithms::fetch(result, launcher_.stream()); }

private:
  stream_worker launcher_;
  std::vector<void *> owned_;
};

struct host_policy {
  static serial_worker worker() { return {}; }
};

struct device_policy {
  blocking_worker worker() const { return blocking_worker(stream); }
  static device_policy on(cudaStream_t chosen) { return {chosen}; }
  /// Falx pools memory by itself.
  template <class Allocator> device_policy operator()(Allocator && /*unused*/) const { return *this; }

  cudaStream_t stream = nullptr;
};

template <class T>
inline constexpr bool is_policy = std::is_same_v<T, host_policy> || std::is_same_v<T, device_policy>;
template <class... Arguments>
using policy_for = std::conditional_t<side_of_all<Arguments...> == side::host, host_policy, device_policy>;

} // namespace falx::cu::algorithms

namespace thrust {

inline constexpr algorithms::host_policy host, seq;
inline constexpr algorithms::device_policy device;
namespace cuda {
inline constexpr algorithms::device_policy par, par_nosync;
} // namespace cuda

template <class T> struct device_ptr;

/// On the host, each use is a copy from the device or to it.
template <class T> class device_reference {
  using plain = std::remove_const_t<T>;

public:
  explicit device_reference(T *object) : object_(object) {}
  device_reference(const device_reference &) = default;

  operator plain() const {
    if CU_STATIC (falx::cu::is_device())
      return *object_;
    else
      return algorithms::fetch(object_);
  }
  const device_reference &operator=(const plain &value) const {
    if CU_STATIC (falx::cu::is_device())
      *object_ = value;
    else
      algorithms::move_bytes(object_, &value, sizeof value);
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
  const device_reference &operator=(const device_reference &other) const { return *this = plain(other); }
  device_ptr<T> operator&() const { return device_ptr<T>(object_); }

#define CU_UPDATE(op)                                                                                        \
  const device_reference &operator op(const plain &operand) const {                                          \
    plain value = *this;                                                                                     \
    return *this = value op operand;                                                                         \
  }
  // clang-format off
  CU_UPDATE(+=) CU_UPDATE(-=) CU_UPDATE(*=) CU_UPDATE(/=) CU_UPDATE(%=) CU_UPDATE(&=) CU_UPDATE(|=) CU_UPDATE(^=)
  // clang-format on
#undef CU_UPDATE
      const device_reference &operator++() const {
    return *this += 1;
  }
  const device_reference &operator--() const { return *this -= 1; }
  plain operator++(int) const { return plain(++*this) - 1; }
  plain operator--(int) const { return plain(--*this) + 1; }

  friend void swap(device_reference a, device_reference b) {
    const plain first = a;
    a = b, b = first;
  }
  friend std::ostream &operator<<(std::ostream &out, const device_reference &shown) {
    return out << plain(shown);
  }

private:
  T *object_;
};

template <class T>
struct device_ptr : algorithms::adaptor<device_ptr<T>, T *, std::remove_const_t<T>, device_reference<T>> {
  static constexpr auto leads_to = algorithms::side::device;
  device_ptr() = default;
  device_ptr(std::nullptr_t) {}
  explicit device_ptr(T *address) : device_ptr::adaptor(address) {}
  template <class Other, std::enable_if_t<std::is_convertible_v<Other *, T *>, int> = 0>
  device_ptr(device_ptr<Other> other) : device_ptr(other.get()) {}

  T *get() const { return this->base(); }
  T *raw() const { return get(); }
  T *operator->() const { return get(); }
  explicit operator bool() const { return get(); }
  device_reference<T> operator*() const { return device_reference<T>(get()); }
};

template <class T> device_ptr<T> device_pointer_cast(T *address) { return device_ptr<T>(address); }
template <class T> device_ptr<T> device_pointer_cast(device_ptr<T> same) { return same; }
template <class T> T *raw_pointer_cast(device_ptr<T> pointer) { return pointer.get(); }
template <class T> T *raw_pointer_cast(T *same) { return same; }

template <class T> device_ptr<T> device_malloc(std::size_t count) {
  T *memory = nullptr;
  algorithms::check(cudaMalloc(&memory, count * sizeof(T)));
  return device_ptr<T>(memory);
}
template <class T> void device_free(device_ptr<T> pointer) { algorithms::check(cudaFree(pointer.get())); }

} // namespace thrust

/// Gives an algorithm its overload without a policy.
#define CU_WITHOUT_POLICY(name)                                                                              \
  template <class First, class... More, std::enable_if_t<!algorithms::is_policy<First>, int> = 0>            \
  auto name(First first, More... more) {                                                                     \
    return thrust::name(algorithms::policy_for<First, More...>(), first, more...);                           \
  }

/// Begins the template parameters of an algorithm.
#define CU_POLICY class Policy, std::enable_if_t<algorithms::is_policy<Policy>, int> = 0
