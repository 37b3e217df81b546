// sycl_ext_oneapi_work_group_static: a variable in local memory. The object itself holds only a number, by
// which a kernel asks for that memory.
#pragma once

#include <falx/ext/oneapi/group_local_memory.hpp>

namespace sycl::ext::oneapi::experimental {

template <class T> class work_group_static final {
  static_assert(std::is_trivially_default_constructible_v<T>,
                "nothing constructs the object of a work_group_static");

  /// Keeps the constructor from converting what is assigned to the variable.
  struct nothing_given {
    explicit nothing_given() = default;
  };

  FALX_HD static constexpr bool is_constant() noexcept { return __builtin_is_constant_evaluated(); }

public:
  /// A static variable is initialised as a constant, and is known by its name or its address. An automatic
  /// one must act as if it were static, and so is known by the place of its declaration.
  template <class Series = T, int Call = FALX_CALL_NUMBER(Series)>
  FALX_HD constexpr work_group_static(nothing_given /*unused*/ = nothing_given(),
                                      std::uint64_t call = is_constant() ? 0 : falx::primitive::call_key(),
                                      const char *file = __builtin_FILE(),
                                      std::uint64_t line = __builtin_LINE()) noexcept
      : key_(is_constant() ? falx::abi::unnumbered_variable
                           : falx::detail::site_key(file, line, call + Call)) {}
  work_group_static(const work_group_static &) = delete;
  work_group_static &operator=(const work_group_static &) = delete;

  FALX_HD T *operator&() const noexcept {
    const std::uint64_t key =
        key_ == falx::abi::unnumbered_variable ? reinterpret_cast<std::uintptr_t>(this) : key_;
    return __builtin_addressof(falx::detail::local_object_at<T>(key)->value);
  }
  FALX_HD operator T &() const noexcept { return *operator&(); }

  template <class U = T, std::enable_if_t<!std::is_array_v<U>, int> = 0>
  FALX_HD const work_group_static &operator=(const T &value) const noexcept {
    *operator&() = value;
    return *this;
  }

private:
  std::uint64_t key_;
};

} // namespace sycl::ext::oneapi::experimental
