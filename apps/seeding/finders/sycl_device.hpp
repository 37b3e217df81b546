// An in-order SYCL queue, as `device_finder` uses it.
#pragma once

#include <sycl/sycl.hpp>

#include "finders/device_finder.hpp"

#include <stdexcept>

namespace seeding {

class sycl_device {
public:
  explicit sycl_device(unsigned gpu) : queue_(pick(gpu), sycl::property::queue::in_order()) {}

  sycl::queue &queue() { return queue_; }
  std::string name() const { return queue_.get_device().get_info<sycl::info::device::name>(); }
  std::size_t allocated() const { return allocated_; }

  void *allocate(std::size_t bytes, bool on_host) {
    // A CPU would promise any amount, and the process be killed when it used it.
    const bool fits =
        on_host || allocated_ + bytes <= queue_.get_device().get_info<sycl::info::device::global_mem_size>();
    void *memory =
        fits ? sycl::malloc(bytes, queue_, on_host ? sycl::usm::alloc::host : sycl::usm::alloc::device)
             : nullptr;
    if (!memory)
      throw std::runtime_error("cannot allocate " + std::to_string(bytes) + " bytes " +
                               (on_host ? "of host memory for " : "on ") + name() + ", with " +
                               std::to_string(allocated_ >> 20) + " MB in use there; fused mode needs least");
    allocated_ += on_host ? 0 : bytes;
    return memory;
  }

  void release(void *memory, std::size_t bytes, bool on_host) {
    queue_.wait();
    sycl::free(memory, queue_);
    allocated_ -= on_host ? 0 : bytes;
  }

  void zero(void *memory, std::size_t bytes) { queue_.memset(memory, 0, bytes); }
  void copy(void *to, const void *from, std::size_t bytes) { queue_.memcpy(to, from, bytes); }
  void wait() { queue_.wait_and_throw(); }

  template <auto Step, class View> void launch(index count, const View &view) {
    constexpr std::size_t group = step_group_size;
    queue_.parallel_for(sycl::nd_range<1>((count + group - 1) / group * group, group),
                        [=](sycl::nd_item<1> item) {
                          if (const auto i = static_cast<index>(item.get_global_id(0)); i < count)
                            Step(view, i);
                        });
  }

  template <class T> static auto atomic(T *counter) {
    return sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device,
                            sycl::access::address_space::global_space>(*counter);
  }
  /// Atomic; returns the old value.
  template <class T> static T add(T *counter, T amount) { return atomic(counter).fetch_add(amount); }

private:
  static sycl::device pick(unsigned gpu) {
    const std::vector<sycl::device> gpus = sycl::device::get_devices(sycl::info::device_type::gpu);
    return gpus.empty() ? sycl::device() : gpus[gpu % gpus.size()];
  }

  sycl::queue queue_;
  std::size_t allocated_ = 0;
};

} // namespace seeding
