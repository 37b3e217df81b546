// The status of one command.
#pragma once

#include <falx/api/backend.hpp>
#include <falx/api/identity.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace sycl {

class FALX_EXPORT event : falx::detail::compared_by_identity<event> {
public:
  event();

  backend get_backend() const noexcept;
  std::vector<event> get_wait_list();

  void wait() const;
  static void wait(const std::vector<event> &event_list);
  void wait_and_throw() const;
  static void wait_and_throw(const std::vector<event> &event_list);

  template <class Param> typename Param::return_type get_info() const { return Param::query(*this); }
  template <class Param> typename Param::return_type get_backend_info() const { return Param::query(*this); }
  template <class Param> typename Param::return_type get_profiling_info() const {
    return Param::query(*this);
  }

private:
  friend struct falx::detail::access;
  explicit event(falx::runtime::event_state *adopted) noexcept : state_(adopted) {}

  falx::runtime::handle<falx::runtime::event_state> state_;
};

namespace info {

enum class event_command_status : int { submitted, running, complete };

namespace event {
struct command_execution_status {
  using return_type = event_command_status;
  FALX_EXPORT static return_type query(const sycl::event &event);
};
} // namespace event

// Nanoseconds on the clock of std::chrono::steady_clock.
namespace event_profiling {
struct command_submit {
  using return_type = std::uint64_t;
  FALX_EXPORT static return_type query(const sycl::event &event);
};
struct command_start {
  using return_type = std::uint64_t;
  FALX_EXPORT static return_type query(const sycl::event &event);
};
struct command_end {
  using return_type = std::uint64_t;
  FALX_EXPORT static return_type query(const sycl::event &event);
};
} // namespace event_profiling

} // namespace info
} // namespace sycl

template <> struct std::hash<sycl::event> : falx::detail::hashed_by_identity<sycl::event> {};
