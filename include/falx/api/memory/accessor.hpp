// Accessors to buffers, for commands and for host code.
#pragma once

#include <falx/api/memory/buffer_accessor.hpp>
#include <falx/api/memory/local_accessor.hpp> // It specialises `accessor`.

namespace sycl {

template <class DataT, int Dimensions, access_mode AccessMode, target AccessTarget,
          access::placeholder IsPlaceholder>
class accessor
    : public falx::detail::buffer_accessor<std::remove_const_t<DataT>, Dimensions, AccessMode, AccessTarget> {
  static_assert(!std::is_const_v<DataT> || AccessMode == access_mode::read,
                "an accessor to const elements must have access_mode::read");

  using base = typename accessor::buffer_accessor;
  using element = falx::detail::mode_element_t<DataT, AccessMode>;

public:
  template <access::decorated IsDecorated>
  using accessor_ptr = multi_ptr<element, addrspace_global, IsDecorated>;

  using base::base;
  accessor() = default;

  template <class U, access_mode Mode, access::placeholder Placeholder,
            falx::detail::if_converts<U, Mode, DataT, AccessMode> = 0>
  FALX_HD accessor(const accessor<U, Dimensions, Mode, AccessTarget, Placeholder> &other) noexcept
      : base(falx::detail::access::state(other)) {}

  /// DPC++ derives `host_accessor` from this class, and some programs count on the conversion.
  template <class U, access_mode Mode, falx::detail::if_converts<U, Mode, DataT, AccessMode> = 0,
            target Target = AccessTarget, std::enable_if_t<Target == target::host_buffer, int> = 0>
  accessor(const host_accessor<U, Dimensions, Mode> &other) : base(falx::detail::access::state(other)) {}

  FALX_ASSIGN_ELEMENT(accessor, element)

  FALX_HD void swap(accessor &other) noexcept { this->exchange(other); }

  FALX_HD bool is_placeholder() const noexcept {
    return this->state_.has(falx::detail::buffer_use::placeholder);
  }

  template <access::decorated IsDecorated> FALX_HD accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->origin());
  }

  FALX_HD auto get_pointer() const noexcept {
    if constexpr (AccessTarget == target::device)
      return get_multi_ptr<access::decorated::legacy>();
    else if constexpr (AccessTarget == target::constant_buffer)
      return constant_ptr<DataT>(const_cast<DataT *>(this->origin()));
    else
      return this->origin();
  }
};

template <class DataT, int Dimensions, access_mode AccessMode>
class host_accessor : public falx::detail::buffer_accessor<std::remove_const_t<DataT>, Dimensions, AccessMode,
                                                           target::host_buffer> {
  static_assert(!std::is_const_v<DataT> || AccessMode == access_mode::read,
                "an accessor to const elements must have access_mode::read");

  using base = typename host_accessor::buffer_accessor;
  using element = falx::detail::mode_element_t<DataT, AccessMode>;

public:
  using base::base;
  host_accessor() = default;

  template <class U, access_mode Mode, falx::detail::if_converts<U, Mode, DataT, AccessMode> = 0>
  host_accessor(const host_accessor<U, Dimensions, Mode> &other) : base(falx::detail::access::state(other)) {}

  FALX_ASSIGN_ELEMENT(host_accessor, element)

  void swap(host_accessor &other) noexcept { this->exchange(other); }

  element *get_pointer() const noexcept { return this->origin(); }
};

template <class T, int Dimensions, access_mode Mode>
accessor(host_accessor<T, Dimensions, Mode>) -> accessor<T, Dimensions, Mode, target::host_buffer>;

// The guides for the parameters before an optional tag. Variadic ones would refuse braced arguments.
#define FALX_BUFFER buffer<T, D, Allocator> &
#define FALX_RANGE falx::detail::given<range<D>>
#define FALX_ID falx::detail::given<id<D>>
#define FALX_GUIDES(Class, tagged, ...)                                                                      \
  template <class T, int D, class Allocator> Class(__VA_ARGS__, const property_list & = {}) -> Class<T, D>;  \
  template <class T, int D, class Allocator, class Tag>                                                      \
  Class(__VA_ARGS__, Tag, const property_list & = {}) -> Class<T, D, tagged>;
#define FALX_MODE falx::detail::tag_traits<Tag>::mode
#define FALX_MODE_AND_TARGET FALX_MODE, falx::detail::tag_traits<Tag>::target
FALX_GUIDES(accessor, FALX_MODE_AND_TARGET, FALX_BUFFER)
FALX_GUIDES(accessor, FALX_MODE_AND_TARGET, FALX_BUFFER, FALX_RANGE)
FALX_GUIDES(accessor, FALX_MODE_AND_TARGET, FALX_BUFFER, FALX_RANGE, FALX_ID)
FALX_GUIDES(accessor, FALX_MODE_AND_TARGET, FALX_BUFFER, handler &)
FALX_GUIDES(accessor, FALX_MODE_AND_TARGET, FALX_BUFFER, handler &, FALX_RANGE)
FALX_GUIDES(accessor, FALX_MODE_AND_TARGET, FALX_BUFFER, handler &, FALX_RANGE, FALX_ID)
FALX_GUIDES(host_accessor, FALX_MODE, FALX_BUFFER)
FALX_GUIDES(host_accessor, FALX_MODE, FALX_BUFFER, FALX_RANGE)
FALX_GUIDES(host_accessor, FALX_MODE, FALX_BUFFER, FALX_RANGE, FALX_ID)
#undef FALX_MODE_AND_TARGET
#undef FALX_MODE
#undef FALX_GUIDES
#undef FALX_ID
#undef FALX_RANGE
#undef FALX_BUFFER

} // namespace sycl

template <class T, int Dimensions, sycl::access_mode Mode, sycl::target Target,
          sycl::access::placeholder Placeholder>
struct std::hash<sycl::accessor<T, Dimensions, Mode, Target, Placeholder>> : falx::detail::accessor_hash {};

template <class T, int Dimensions, sycl::access_mode Mode>
struct std::hash<sycl::host_accessor<T, Dimensions, Mode>> : falx::detail::accessor_hash {};
