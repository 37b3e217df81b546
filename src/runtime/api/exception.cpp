// Exceptions and their texts.
#include "api/results.hpp"
#include "core/support/immortal.hpp"

#include <falx/api/basics/exception.hpp>

#include <cstdarg>
#include <cstdio>
#include <cstring>

#ifndef __GLIBCXX__
#error "libfalx.so itself must be built with libstdc++; programs may use any standard library"
#endif

sycl::exception::~exception() = default;

const char *sycl::exception::what() const noexcept { return message_.first; }

namespace falx::runtime {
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

} // namespace

const char *describe_error(int code) noexcept {
  return code >= 0 && code < std::ssize(messages) ? messages[code] : "unknown SYCL error";
}

const void *gnu_error_category() noexcept {
  return static_cast<const std::error_category *>(&immortal<detail::error_category>());
}

list<char> copy_message(const char *text) { return list_of(std::vector(text, text + std::strlen(text) + 1)); }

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
