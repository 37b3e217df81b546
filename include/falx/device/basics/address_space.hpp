// The address spaces that a `multi_ptr` or an atomic can name.
#pragma once

namespace sycl {
namespace access {

enum class address_space { global_space, local_space, constant_space, private_space, generic_space };
enum class decorated { no, yes, legacy };

} // namespace access

using addrspace = access::address_space;
inline constexpr addrspace addrspace_global = addrspace::global_space;
inline constexpr addrspace addrspace_local = addrspace::local_space;
inline constexpr addrspace addrspace_private = addrspace::private_space;
inline constexpr addrspace addrspace_generic = addrspace::generic_space;

template <class T, access::address_space Space, access::decorated Decoration = access::decorated::legacy>
class multi_ptr;

} // namespace sycl
