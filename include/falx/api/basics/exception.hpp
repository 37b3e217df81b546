// Error codes, the exception that carries one, and the list in which asynchronous errors arrive.
#pragma once

#include <falx/abi/runtime/errors.hpp>
#include <falx/device/basics/access.hpp>

#include <cstddef>
#include <exception>
#include <functional>
#include <new>
#include <string>
#include <system_error>

namespace falx::detail {

class FALX_PER_LIBRARY error_category final : public std::error_category {
public:
  const char *name() const noexcept override { return "sycl"; }
  std::string message(int code) const override { return runtime::describe_error(code); }
};

} // namespace falx::detail

namespace sycl {

/// Categories are compared by address, so all shared libraries must find the same object.
FALX_PER_LIBRARY FALX_EXPORT_C inline const std::error_category &sycl_category() noexcept {
#ifdef __GLIBCXX__
  return *static_cast<const std::error_category *>(falx::runtime::gnu_error_category());
#else
  __attribute__((no_destroy)) static const falx::detail::error_category category;
  return category;
#endif
}

FALX_PER_LIBRARY inline std::error_code make_error_code(errc e) noexcept {
  return {static_cast<int>(e), sycl_category()};
}

} // namespace sycl

namespace std {
template <> struct is_error_code_enum<sycl::errc> : true_type {};
} // namespace std

namespace falx::detail {

/// Each value of `errc` as an error code, so that an exception can return a reference to one that it does not
/// hold.
struct FALX_PER_LIBRARY standard_codes {
  static constexpr int count = static_cast<int>(sycl::errc::backend_mismatch) + 1;

  standard_codes() noexcept {
    for (int value = 0; value < count; ++value)
      of[value].assign(value, sycl::sycl_category());
  }

  std::error_code of[count];
};

} // namespace falx::detail

namespace sycl {

inline exception::exception(std::error_code ec, const char *what_arg)
    : message_(what_arg ? falx::runtime::copy_message(what_arg)
                        : falx::runtime::copy_message(ec.message().c_str())) {
  static_assert(sizeof ec <= sizeof code_ && std::is_trivially_copyable_v<std::error_code>);
  if (ec.category() == sycl_category() && ec.value() >= 0 && ec.value() < falx::detail::standard_codes::count)
    errc_ = ec.value();
  else
    new (code_) std::error_code(ec);
}
inline exception::exception(std::error_code ec, const std::string &what_arg)
    : exception(ec, what_arg.c_str()) {}
inline exception::exception(std::error_code ec) : exception(ec, static_cast<const char *>(nullptr)) {}
inline exception::exception(int ev, const std::error_category &ecat, const std::string &what_arg)
    : exception(std::error_code(ev, ecat), what_arg) {}
inline exception::exception(int ev, const std::error_category &ecat, const char *what_arg)
    : exception(std::error_code(ev, ecat), what_arg) {}
inline exception::exception(int ev, const std::error_category &ecat) : exception(std::error_code(ev, ecat)) {}

inline const std::error_code &exception::code() const noexcept {
  static const falx::detail::standard_codes codes;
  return errc_ == other_code ? *std::launder(reinterpret_cast<const std::error_code *>(code_))
                             : codes.of[errc_];
}

inline const std::error_category &exception::category() const noexcept { return code().category(); }

class exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type &;
  using const_reference = const value_type &;
  using size_type = std::size_t;
  using iterator = const value_type *;
  using const_iterator = iterator;

  size_type size() const { return state_.count; }
  iterator begin() const { return state_.begin(); }
  iterator end() const { return state_.end(); }

private:
  friend struct falx::detail::access;
  falx::runtime::list<std::exception_ptr> state_;
};

using async_handler = std::function<void(sycl::exception_list)>;

} // namespace sycl

namespace falx::detail {

/// A `std::vector` here would add to the time that every program takes to compile.
struct FALX_PER_LIBRARY error_array final : runtime::shared {
  explicit error_array(std::size_t count) : first(new std::exception_ptr[count]) {}
  ~error_array() override { delete[] first; }

  std::exception_ptr *first;
};

class FALX_PER_LIBRARY error_handler final : public runtime::error_handler {
public:
  explicit error_handler(const sycl::async_handler &function) : function_(function) {}

  runtime::handle<runtime::shared> capture() const override {
    return runtime::keep(std::current_exception());
  }

  void deliver(runtime::view<runtime::handle<runtime::shared>> errors) const override {
    auto *all = new error_array(errors.count);
    sycl::exception_list list;
    access::state(list) = {{all->first, errors.count}, runtime::handle<runtime::shared>(all)};
    for (std::size_t i = 0; i < errors.count; ++i)
      all->first[i] = static_cast<runtime::kept<std::exception_ptr> &>(*errors.first[i]).value;
    function_(std::move(list));
  }

private:
  sycl::async_handler function_;
};

/// Null for an empty function.
inline runtime::handle<runtime::error_handler> to_runtime(const sycl::async_handler &on_error) {
  return runtime::handle<runtime::error_handler>(on_error ? new error_handler(on_error) : nullptr);
}

} // namespace falx::detail
