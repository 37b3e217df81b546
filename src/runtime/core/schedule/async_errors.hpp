// Errors that have no caller to be thrown to. They wait with their queue until the program asks.
//
// The library never makes a `std::exception_ptr`: that of libstdc++ would corrupt an exception in a program
// whose C++ runtime is libc++abi. The queue's handler, which is the program's own code, captures each error.
#pragma once

#include "core/schedule/event.hpp"

#include <falx/api/basics/exception.hpp>

namespace falx::runtime {

/// Starts to collect the errors of a new queue. Without a handler, delivery prints them and terminates.
queue_id open_error_list(handle<error_handler> handler);
/// Delivers what is left. The list stays for the queue's deferred commands, and then until their errors have
/// been asked for through an event.
void close_error_list(queue_id queue);
/// Brackets the life of a deferred command. The release may destroy the handler, unless another command
/// remains.
void hold_error_list(queue_id queue);
void release_error_list(queue_id queue) noexcept;
/// At the very end of the process. Handlers are not called, since what they refer to is gone.
void print_undelivered_errors() noexcept;

/// Reports the exception that the calling thread is handling.
void report_async(queue_id queue) noexcept;
/// For a destructor, which must not end the program while it unwinds: unless the queue has a handler, it
/// prints the error and spoils the exit status.
void report_loss(queue_id queue, const sycl::exception &error) noexcept;

/// Calls the queue's handler if there are errors.
void deliver_errors(queue_id queue);

/// For waits whose failure has been reported, or will be by the next call to the device.
template <class Work> void ignoring_errors(Work work) noexcept {
  try {
    work();
  } catch (const sycl::exception &) { // NOLINT(bugprone-empty-catch)
  }
}

} // namespace falx::runtime
