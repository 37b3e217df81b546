// sycl_khr_static_addrspace_cast and sycl_khr_dynamic_addrspace_cast.
#pragma once

#include <falx/device/memory/multi_ptr.hpp>

namespace sycl::khr {

template <access::address_space Space, class T>
FALX_HD multi_ptr<T, Space, access::decorated::no> static_addrspace_cast(T *pointer) {
  return multi_ptr<T, Space, access::decorated::no>(pointer);
}

template <access::address_space Space, class T, access::decorated Decoration>
FALX_HD multi_ptr<T, Space, Decoration>
static_addrspace_cast(multi_ptr<T, addrspace_generic, Decoration> pointer) {
  return multi_ptr<T, Space, Decoration>(pointer.get());
}

template <access::address_space Space, class T>
FALX_HD multi_ptr<T, Space, access::decorated::no> dynamic_addrspace_cast(T *pointer) {
  return address_space_cast<Space, access::decorated::no>(pointer);
}

template <access::address_space Space, class T, access::decorated Decoration>
FALX_HD multi_ptr<T, Space, Decoration>
dynamic_addrspace_cast(multi_ptr<T, addrspace_generic, Decoration> pointer) {
  return address_space_cast<Space, Decoration>(pointer.get());
}

} // namespace sycl::khr
