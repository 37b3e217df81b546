// Error codes, the exception that carries one, and the list in which asynchronous errors arrive.
#pragma once

#include <falx/abi/runtime/handle.hpp>
#include <falx/device/access.hpp>

#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

namespace sycl {

class context;

enum class errc : int {
  success = 0,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch,
};

FALX_EXPORT const std::error_category &sycl_category() noexcept;

inline std::error_code make_error_code(errc e) noexcept { return {static_cast<int>(e), sycl_category()}; }

class FALX_EXPORT exception : public virtual std::exception {
public:
  exception(std::error_code ec, const std::string &what_arg);
  exception(std::error_code ec, const char *what_arg);
  exception(std::error_code ec);
  exception(int ev, const std::error_category &ecat, const std::string &what_arg);
  exception(int ev, const std::error_category &ecat, const char *what_arg);
  exception(int ev, const std::error_category &ecat);

  exception(context ctx, std::error_code ec, const std::string &what_arg);
  exception(context ctx, std::error_code ec, const char *what_arg);
  exception(context ctx, std::error_code ec);
  exception(context ctx, int ev, const std::error_category &ecat, const std::string &what_arg);
  exception(context ctx, int ev, const std::error_category &ecat, const char *what_arg);
  exception(context ctx, int ev, const std::error_category &ecat);

  exception(const exception &) = default;
  exception &operator=(const exception &) = default;
  ~exception() override;

  const std::error_code &code() const noexcept { return code_; }
  const std::error_category &category() const noexcept { return code_.category(); }
  const char *what() const noexcept override;

  bool has_context() const noexcept { return static_cast<bool>(context_); }
  context get_context() const;

private:
  std::error_code code_;
  std::shared_ptr<const std::string> message_; // Shared, so that copying cannot throw.
  falx::runtime::handle<falx::runtime::context_state> context_;
};

class exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type &;
  using const_reference = const value_type &;
  using size_type = std::size_t;
  using iterator = std::vector<std::exception_ptr>::const_iterator;
  using const_iterator = iterator;

  size_type size() const { return state_.size(); }
  iterator begin() const { return state_.begin(); }
  iterator end() const { return state_.end(); }

private:
  friend struct falx::detail::access;
  std::vector<std::exception_ptr> state_;
};

using async_handler = std::function<void(sycl::exception_list)>;

} // namespace sycl

namespace std {
template <> struct is_error_code_enum<sycl::errc> : true_type {};
} // namespace std

namespace falx::runtime {

/// Throws a `sycl::exception` whose message is formatted as by printf.
[[noreturn]] FALX_EXPORT __attribute__((cold, format(printf, 2, 3))) void fail(sycl::errc code,
                                                                               const char *format, ...);

} // namespace falx::runtime
