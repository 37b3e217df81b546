// `sycl::atomic` of SYCL 1.2.1, on top of `atomic_ref`.
#pragma once

#include <falx/device/memory/atomic_ref.hpp>
#include <falx/device/memory/multi_ptr.hpp>

namespace sycl {

template <class T, access::address_space AddressSpace = access::address_space::global_space> class atomic {
public:
  template <class PointerT, access::decorated IsDecorated>
  FALX_HD atomic(multi_ptr<PointerT, AddressSpace, IsDecorated> pointer)
      : object_(reinterpret_cast<T *>(pointer.get_raw())) {}

  FALX_HD void store(T operand, memory_order order = memory_order::relaxed) const {
    reference().store(operand, order);
  }
  FALX_HD T load(memory_order order = memory_order::relaxed) const { return reference().load(order); }
  FALX_HD bool compare_exchange_strong(T &expected, T desired, memory_order success = memory_order::relaxed,
                                       memory_order failure = memory_order::relaxed) const {
    return reference().compare_exchange_strong(expected, desired, success, failure);
  }

#define FALX_UPDATES(X)                                                                                      \
  X(exchange) X(fetch_add) X(fetch_sub) X(fetch_and) X(fetch_or) X(fetch_xor) X(fetch_min) X(fetch_max)
#define FALX_MEMBER(name)                                                                                    \
  FALX_HD T name(T operand, memory_order order = memory_order::relaxed) const {                              \
    return reference().name(operand, order);                                                                 \
  }
  FALX_UPDATES(FALX_MEMBER)
#undef FALX_MEMBER

private:
  FALX_HD auto reference() const {
    return atomic_ref<T, memory_order::relaxed, memory_scope::device, AddressSpace>(*object_);
  }

  T *object_;
};

template <class T, access::address_space Space>
FALX_HD void atomic_store(atomic<T, Space> object, T operand, memory_order order = memory_order::relaxed) {
  object.store(operand, order);
}

template <class T, access::address_space Space>
FALX_HD T atomic_load(atomic<T, Space> object, memory_order order = memory_order::relaxed) {
  return object.load(order);
}

template <class T, access::address_space Space>
FALX_HD bool atomic_compare_exchange_strong(atomic<T, Space> object, T &expected, T desired,
                                            memory_order success = memory_order::relaxed,
                                            memory_order failure = memory_order::relaxed) {
  return object.compare_exchange_strong(expected, desired, success, failure);
}

#define FALX_FUNCTION(name)                                                                                  \
  template <class T, access::address_space Space>                                                            \
  FALX_HD T atomic_##name(atomic<T, Space> object, T operand, memory_order order = memory_order::relaxed) {  \
    return object.name(operand, order);                                                                      \
  }
FALX_UPDATES(FALX_FUNCTION)
#undef FALX_FUNCTION
#undef FALX_UPDATES

} // namespace sycl
