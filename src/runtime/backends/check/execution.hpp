// A record of each command that has run, by which a stamp is traced to its command and work-item.
#pragma once

#include "backends/check/history.hpp"
#include "backends/check/shadow.hpp"

#include <falx/abi/launch.hpp>

#include <string>

namespace falx::runtime::check {

/// A command that is about to run.
struct submission {
  command_id command = 0;
  line_id line = 0;
};

/// The one that this thread is giving to a stream.
submission next_submission();

struct execution {
  /// As in "work-item (3, 1) of group (0, 2)", or the name of a command that is no kernel.
  std::string name_item(item_serial item) const;
  /// Says which kernel or other command this is, and where it was submitted.
  std::string describe() const;

  submission origin;
  const std::string *name; ///< Never destroyed.
  int dimensions = 0;      ///< None if it is no kernel.
  abi::kernel_kind kind = abi::kernel_kind::single_task;
  abi::geometry shape = {{1, 1, 1}, {1, 1, 1}, 0};
  item_serial first_item = 0;
};

/// Gives the command its items, and keeps it for ever.
const execution &record_execution(execution started);
const execution &execution_of(item_serial item);

} // namespace falx::runtime::check
