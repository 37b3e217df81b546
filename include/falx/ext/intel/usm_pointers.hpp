// sycl_ext_intel_usm_address_spaces: pointers that say which kind of USM they point to. Every device here
// reaches both kinds in the same way, so both are pointers to global memory.
#pragma once

#include <falx/device/memory/multi_ptr.hpp>

namespace sycl::ext::intel {

template <class T, access::decorated Decoration = access::decorated::legacy>
using device_ptr = multi_ptr<T, access::address_space::global_space, Decoration>;
template <class T> using raw_device_ptr = device_ptr<T, access::decorated::no>;
template <class T> using decorated_device_ptr = device_ptr<T, access::decorated::yes>;

template <class T, access::decorated Decoration = access::decorated::legacy>
using host_ptr = multi_ptr<T, access::address_space::global_space, Decoration>;
template <class T> using raw_host_ptr = host_ptr<T, access::decorated::no>;
template <class T> using decorated_host_ptr = host_ptr<T, access::decorated::yes>;

} // namespace sycl::ext::intel
