// The objects that live in libfalx.so, and the counted references by which SYCL classes share them.
//
// A program may use another standard library than libfalx.so does, or another layout of the same one. So no
// class of the standard library appears in this folder's functions: the SYCL classes convert, inline.
#pragma once

#include <falx/abi/config.hpp>

#include <utility>

namespace falx::runtime {

// Platforms and devices are never destroyed, so plain pointers refer to them.
struct platform_state;
struct device_state;

struct context_state;
struct queue_state;
struct event_state;
struct memory_object;
struct command_group;
struct command;
class shared;

FALX_EXPORT void retain(context_state *context) noexcept;
FALX_EXPORT void release(context_state *context) noexcept;
FALX_EXPORT void retain(queue_state *queue) noexcept;
FALX_EXPORT void release(queue_state *queue) noexcept;
FALX_EXPORT void retain(event_state *event) noexcept;
FALX_EXPORT void release(event_state *event) noexcept;
FALX_EXPORT void retain(memory_object *memory) noexcept;
FALX_EXPORT void release(memory_object *memory) noexcept;
FALX_EXPORT void retain(const shared *object) noexcept;
FALX_EXPORT void release(const shared *object) noexcept;

template <class T> class handle {
public:
  handle() = default;
  /// Takes over a reference that the caller has.
  explicit handle(T *object) noexcept : object_(object) {}
  handle(const handle &other) noexcept : object_(other.object_) {
    if (object_)
      retain(object_);
  }
  handle(handle &&other) noexcept : object_(other.object_) { other.object_ = nullptr; }
  handle &operator=(handle other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~handle() {
    if (object_)
      release(object_);
  }

  /// Makes a new reference.
  static handle share(T *object) noexcept {
    retain(object);
    return handle(object);
  }

  T *get() const noexcept { return object_; }
  T &operator*() const noexcept { return *object_; }
  T *operator->() const noexcept { return object_; }
  explicit operator bool() const noexcept { return object_ != nullptr; }

private:
  T *object_ = nullptr;
};

} // namespace falx::runtime
