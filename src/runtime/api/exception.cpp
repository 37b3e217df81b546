#include "core/support/immortal.hpp"

#include <falx/api/context.hpp>

#include <cstdarg>
#include <cstdio>

namespace sycl {
namespace {

constexpr const char *messages[] = {
    "success",
    "runtime error",
    "kernel error",
    "accessor error",
    "invalid nd_range",
    "event error",
    "invalid kernel argument",
    "build error",
    "invalid argument or state",
    "out of memory",
    "platform error",
    "profiling error",
    "feature not supported",
    "kernel not supported on the device",
    "backend mismatch",
};

class category final : public std::error_category {
public:
  const char *name() const noexcept override { return "sycl"; }
  std::string message(int code) const override {
    return code >= 0 && code < std::ssize(messages) ? messages[code] : "unknown SYCL error";
  }
};

} // namespace

const std::error_category &sycl_category() noexcept { return falx::runtime::immortal<category>(); }

exception::exception(std::error_code ec, const std::string &what_arg)
    : code_(ec), message_(std::make_shared<const std::string>(what_arg)) {}
exception::exception(std::error_code ec, const char *what_arg)
    : exception(ec, what_arg ? std::string(what_arg) : ec.message()) {}
exception::exception(std::error_code ec) : exception(ec, ec.message()) {}
exception::exception(int ev, const std::error_category &ecat, const std::string &what_arg)
    : exception({ev, ecat}, what_arg) {}
exception::exception(int ev, const std::error_category &ecat, const char *what_arg)
    : exception({ev, ecat}, what_arg) {}
exception::exception(int ev, const std::error_category &ecat) : exception(std::error_code(ev, ecat)) {}

exception::exception(context ctx, std::error_code ec, const std::string &what_arg) : exception(ec, what_arg) {
  context_ = falx::detail::access::state(ctx);
}
exception::exception(context ctx, std::error_code ec, const char *what_arg)
    : exception(std::move(ctx), ec, what_arg ? std::string(what_arg) : ec.message()) {}
exception::exception(context ctx, std::error_code ec) : exception(std::move(ctx), ec, ec.message()) {}
exception::exception(context ctx, int ev, const std::error_category &ecat, const std::string &what_arg)
    : exception(std::move(ctx), {ev, ecat}, what_arg) {}
exception::exception(context ctx, int ev, const std::error_category &ecat, const char *what_arg)
    : exception(std::move(ctx), {ev, ecat}, what_arg) {}
exception::exception(context ctx, int ev, const std::error_category &ecat)
    : exception(std::move(ctx), std::error_code(ev, ecat)) {}

exception::~exception() = default;

const char *exception::what() const noexcept { return message_->c_str(); }

context exception::get_context() const {
  if (!context_)
    falx::runtime::fail(errc::invalid, "the exception has no context; ask has_context() first");
  return falx::detail::access::make<context>(context_);
}

} // namespace sycl

namespace falx::runtime {

void fail(sycl::errc code, const char *format, ...) {
  std::va_list arguments;
  std::va_list again;
  va_start(arguments, format);
  va_copy(again, arguments);
  std::string message(static_cast<std::size_t>(std::max(0, std::vsnprintf(nullptr, 0, format, arguments))),
                      '\0');
  std::vsnprintf(message.data(), message.size() + 1, format, again);
  va_end(again);
  va_end(arguments);
  throw sycl::exception(code, message);
}

} // namespace falx::runtime
