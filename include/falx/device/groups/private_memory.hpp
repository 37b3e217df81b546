// A variable for each work-item of a hierarchical kernel, which lives from one item loop to the next.
#pragma once

#include <falx/device/groups/group.hpp>

#include <new>

namespace sycl {

template <class T, int Dimensions = 1> class private_memory {
public:
  FALX_HD private_memory(const group<Dimensions> &owner) : count_(owner.get_local_linear_range()) {
    for (std::size_t i = 0; i < count_; ++i)
      ::new (static_cast<void *>(&slots_[i])) slot;
  }
  FALX_HD private_memory(const private_memory &other) : count_(other.count_) {
    for (std::size_t i = 0; i < count_; ++i)
      ::new (static_cast<void *>(&slots_[i])) slot(other.slots_[i]);
  }
  private_memory &operator=(const private_memory &) = delete;
  FALX_HD ~private_memory() {
    for (std::size_t i = 0; i < count_; ++i)
      slots_[i].~slot();
  }

  FALX_HD T &operator()(const h_item<Dimensions> &item) {
    return slots_[item.get_physical_local().get_linear_id()].value;
  }

private:
  /// Lets `T` be an array.
  struct slot {
    T value;
  };

  std::size_t count_;
  union {
    slot slots_[falx::detail::max_group_size];
  };
};

} // namespace sycl
