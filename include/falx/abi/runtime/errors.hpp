// How errors cross. libfalx.so throws `sycl::exception` through whichever C++ runtime the process has, which
// works because `std::exception` is the same class in all standard libraries. `std::error_code` and
// `std::exception_ptr` are not, so only the program's own code makes or reads one.
#pragma once

#include <falx/abi/runtime/shared.hpp>

#include <exception>
#include <string>
#include <system_error>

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

} // namespace sycl

namespace falx::runtime {

/// Throws a `sycl::exception` whose message is formatted as by printf.
[[noreturn]] FALX_EXPORT __attribute__((cold, format(printf, 2, 3))) void fail(sycl::errc code,
                                                                               const char *format, ...);

/// The text for a value of `sycl::errc`.
FALX_EXPORT const char *describe_error(int code) noexcept;
/// SYCL's `std::error_category`, for programs that use libstdc++.
FALX_EXPORT const void *gnu_error_category() noexcept;
/// A copy with its terminating zero. The library owns it, so it outlives the `dlclose` of whoever asked.
FALX_EXPORT list<char> copy_message(const char *text);

/// A `sycl::async_handler`.
class error_handler : public shared {
public:
  /// The exception that the calling thread is handling.
  virtual handle<shared> capture() const = 0;
  /// Calls the user's function with results of `capture`.
  virtual void deliver(view<handle<shared>> errors) const = 0;
};

} // namespace falx::runtime

namespace sycl {

/// Its inline members are defined in api/basics/exception.hpp, and those that need a context in
/// api/devices/context.hpp.
class FALX_EXPORT exception : public virtual std::exception {
public:
  inline exception(std::error_code ec, const std::string &what_arg);
  inline exception(std::error_code ec, const char *what_arg);
  inline exception(std::error_code ec);
  inline exception(int ev, const std::error_category &ecat, const std::string &what_arg);
  inline exception(int ev, const std::error_category &ecat, const char *what_arg);
  inline exception(int ev, const std::error_category &ecat);

  inline exception(context ctx, std::error_code ec, const std::string &what_arg);
  inline exception(context ctx, std::error_code ec, const char *what_arg);
  inline exception(context ctx, std::error_code ec);
  inline exception(context ctx, int ev, const std::error_category &ecat, const std::string &what_arg);
  inline exception(context ctx, int ev, const std::error_category &ecat, const char *what_arg);
  inline exception(context ctx, int ev, const std::error_category &ecat);

  exception(const exception &) = default;
  exception &operator=(const exception &) = default;
  ~exception() override;

  FALX_PER_LIBRARY inline const std::error_code &code() const noexcept;
  FALX_PER_LIBRARY inline const std::error_category &category() const noexcept;
  const char *what() const noexcept override;

  bool has_context() const noexcept { return static_cast<bool>(context_); }
  inline context get_context() const;

private:
  static constexpr int other_code = -1;

  int errc_ = other_code; ///< A value of `errc`, unless `code_` holds the code.
  alignas(void *) unsigned char code_[2 * sizeof(void *)] = {};
  falx::runtime::list<char> message_; ///< Shared, so that copying cannot throw.
  falx::runtime::handle<falx::runtime::context_state> context_;
};

} // namespace sycl
