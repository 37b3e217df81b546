// Errors that have no caller to be thrown to. They wait with their queue until the program asks.
#pragma once

#include "core/schedule/event.hpp"

#include <falx/api/exception.hpp>

#include <exception>

namespace falx::runtime {

/// Starts to collect the errors of a new queue. An empty handler prints them and terminates.
queue_id open_error_list(sycl::async_handler handler);
/// Delivers what is left. Later errors of the queue go to standard error.
void close_error_list(queue_id queue);

void report_async(queue_id queue, std::exception_ptr error) noexcept;
/// For a destructor, which must not end the program while it unwinds: prints unless the queue has a handler.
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
