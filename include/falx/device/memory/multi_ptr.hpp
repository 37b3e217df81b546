// `sycl::multi_ptr`. Kernels use generic pointers throughout, so the address space and the decoration exist
// only in the type, and one class serves for the void and legacy forms too.
#pragma once

#include <falx/device/basics/accessor_fwd.hpp>
#include <falx/device/basics/address_space.hpp>
#include <falx/primitives/primitives.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace sycl {

template <class T> struct remove_decoration {
  using type = T;
};
template <class T> using remove_decoration_t = typename remove_decoration<T>::type;

template <class T, access::address_space Space, access::decorated Decoration> class multi_ptr {
  template <bool Condition> using only_if = std::enable_if_t<Condition, int>;

  static constexpr bool is_legacy = Decoration == access::decorated::legacy;
  /// Whether a pointer to `U` converts by gaining const or losing its type.
  template <class U>
  static constexpr bool widens =
      std::is_convertible_v<U *, T *> &&
      (std::is_void_v<T> || std::is_same_v<std::remove_cv_t<U>, std::remove_cv_t<T>>);
  template <class U>
  static constexpr bool gains_type =
      std::is_void_v<U> && !std::is_void_v<T> && (std::is_const_v<T> || !std::is_const_v<U>);

  static constexpr bool covers(addrspace other) {
    return Space == other || (Space == addrspace_generic && other != addrspace::constant_space);
  }
  static constexpr bool covers(target where) {
    return (where == target::device && covers(addrspace_global)) ||
           (where == target::local && covers(addrspace_local)) ||
           (where == target::constant_buffer && covers(addrspace::constant_space));
  }
  /// SYCL 1.2.1 made pointers to mutable data from read accessors.
  template <class U, access_mode Mode, target Target>
  using accessed_t =
      std::conditional_t<Mode == access_mode::read && Target == target::device && !is_legacy, const U, U>;

public:
  static constexpr bool is_decorated = Decoration == access::decorated::yes;
  static constexpr access::address_space address_space = Space;

  using value_type = T;
  using pointer = T *;
  using reference = std::add_lvalue_reference_t<T>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;

  using element_type = T;
  using pointer_t = T *;
  using const_pointer_t = const T *;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const T>;

  multi_ptr() = default;
  FALX_HD constexpr multi_ptr(std::nullptr_t) {}
  template <bool Legacy = is_legacy, only_if<Legacy> = 0>
  FALX_HD constexpr multi_ptr(T *raw) : pointer_(raw) {}
  template <bool Legacy = is_legacy, only_if<!Legacy> = 0>
  FALX_HD constexpr explicit multi_ptr(T *raw) : pointer_(raw) {}

  template <class U, access::decorated D, only_if<widens<U>> = 0>
  FALX_HD constexpr multi_ptr(const multi_ptr<U, Space, D> &other) : pointer_(other.get()) {}
  template <class U, addrspace S, access::decorated D,
            only_if<S == Space ? gains_type<U> : S == addrspace_generic && widens<U>> = 0>
  FALX_HD constexpr explicit multi_ptr(const multi_ptr<U, S, D> &other)
      : pointer_(static_cast<T *>(other.get())) {}

  template <class U, int Dimensions, access_mode Mode, target Target, access::placeholder Placeholder,
            only_if<covers(Target) && widens<accessed_t<U, Mode, Target>>> = 0>
  FALX_HD multi_ptr(const accessor<U, Dimensions, Mode, Target, Placeholder> &source) {
    if constexpr (Target == target::device)
      pointer_ = const_cast<U *>(source.template get_multi_ptr<access::decorated::no>().get());
    else
      pointer_ = const_cast<U *>(source.get_pointer().get());
  }
  template <class U, int Dimensions, only_if<covers(addrspace_local) && widens<U>> = 0>
  FALX_HD multi_ptr(const local_accessor<U, Dimensions> &source)
      : pointer_(source.template get_multi_ptr<access::decorated::no>().get()) {}

  template <addrspace S, access::decorated D, only_if<covers(S)> = 0>
  FALX_HD constexpr multi_ptr &operator=(const multi_ptr<T, S, D> &other) {
    pointer_ = other.get();
    return *this;
  }

  FALX_HD constexpr reference operator[](difference_type index) const { return pointer_[index]; }
  FALX_HD constexpr reference operator*() const { return *pointer_; }
  FALX_HD constexpr pointer operator->() const { return pointer_; }
  FALX_HD constexpr pointer get() const { return pointer_; }
  FALX_HD constexpr pointer get_raw() const { return pointer_; }
  FALX_HD constexpr pointer get_decorated() const { return pointer_; }
  FALX_HD constexpr operator pointer() const { return pointer_; }

  /// A hint, which is left to the hardware's own prefetching.
  FALX_HD void prefetch(std::size_t /*count*/) const {}

  FALX_HD friend constexpr multi_ptr &operator+=(multi_ptr &p, difference_type n) {
    p.pointer_ += n;
    return p;
  }
  FALX_HD friend constexpr multi_ptr &operator-=(multi_ptr &p, difference_type n) { return p += -n; }
  FALX_HD friend constexpr multi_ptr operator+(multi_ptr p, difference_type n) { return p += n; }
  FALX_HD friend constexpr multi_ptr operator+(difference_type n, multi_ptr p) { return p += n; }
  FALX_HD friend constexpr multi_ptr operator-(multi_ptr p, difference_type n) { return p -= n; }
  FALX_HD friend constexpr multi_ptr &operator++(multi_ptr &p) { return p += 1; }
  FALX_HD friend constexpr multi_ptr &operator--(multi_ptr &p) { return p -= 1; }
  FALX_HD friend constexpr multi_ptr operator++(multi_ptr &p, int) { return multi_ptr(p.pointer_++); }
  FALX_HD friend constexpr multi_ptr operator--(multi_ptr &p, int) { return multi_ptr(p.pointer_--); }

  // All other comparisons are the built-in ones, reached through the conversion to a pointer.
#define FALX_COMPARE_WITH_NULL(op)                                                                           \
  FALX_HD friend constexpr bool operator op(const multi_ptr &p, std::nullptr_t) {                            \
    return p.pointer_ op pointer();                                                                          \
  }                                                                                                          \
  FALX_HD friend constexpr bool operator op(std::nullptr_t, const multi_ptr &p) {                            \
    return pointer() op p.pointer_;                                                                          \
  }
  FALX_COMPARE_WITH_NULL(==)
  FALX_COMPARE_WITH_NULL(!=)
  FALX_COMPARE_WITH_NULL(<)
  FALX_COMPARE_WITH_NULL(>)
  FALX_COMPARE_WITH_NULL(<=)
  FALX_COMPARE_WITH_NULL(>=)
#undef FALX_COMPARE_WITH_NULL

private:
  T *pointer_ = nullptr;
};

template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder Placeholder>
multi_ptr(accessor<T, Dimensions, Mode, Target, Placeholder>)
    -> multi_ptr<std::conditional_t<Mode == access_mode::read, const T, T>,
                 Target == target::local             ? addrspace_local
                 : Target == target::constant_buffer ? addrspace::constant_space
                                                     : addrspace_global,
                 access::decorated::no>;
template <class T, int Dimensions>
multi_ptr(local_accessor<T, Dimensions>) -> multi_ptr<T, addrspace_local, access::decorated::no>;

#define FALX_POINTER_ALIASES(space)                                                                          \
  template <class T, access::decorated Decoration = access::decorated::legacy>                               \
  using space##_ptr = multi_ptr<T, addrspace_##space, Decoration>;                                           \
  template <class T> using raw_##space##_ptr = space##_ptr<T, access::decorated::no>;                        \
  template <class T> using decorated_##space##_ptr = space##_ptr<T, access::decorated::yes>;
FALX_POINTER_ALIASES(global)
FALX_POINTER_ALIASES(local)
FALX_POINTER_ALIASES(private)
FALX_POINTER_ALIASES(generic)
#undef FALX_POINTER_ALIASES
template <class T> using constant_ptr = multi_ptr<T, addrspace::constant_space, access::decorated::legacy>;

/// Null if the device can tell that `pointer` is in another address space.
template <access::address_space Space, access::decorated Decoration, class T>
FALX_HD multi_ptr<T, Space, Decoration> address_space_cast(T *pointer) {
  using falx::abi::address_space;
  constexpr address_space space = Space == addrspace_local     ? address_space::local
                                  : Space == addrspace_private ? address_space::private_
                                                               : address_space::global;
  if constexpr (Space != addrspace_generic)
    if (!falx::primitive::points_into(space, const_cast<std::remove_volatile_t<T> *>(pointer)))
      return nullptr;
  return multi_ptr<T, Space, Decoration>(pointer);
}

template <class T, access::address_space Space, access::decorated Decoration = access::decorated::legacy>
FALX_HD multi_ptr<T, Space, Decoration> make_ptr(T *pointer) {
  return address_space_cast<Space, Decoration>(pointer);
}

} // namespace sycl
