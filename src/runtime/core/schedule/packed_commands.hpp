// Commands that wait in a row, each stored as its difference from the one before. A loop submits nearly the
// same bytes each time, so one takes about ten, where a command of its own takes five hundred.
#pragma once

#include "core/support/library.hpp"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <set>
#include <vector>

namespace falx::runtime {

struct command;

class packed_commands {
public:
  /// Whether the command is only bytes, and its event has no more to record than its end.
  static bool can_hold(const command &work);

  /// Stores the action and its payload.
  void push(const command &work);
  /// Puts each into `scratch` in turn, and calls `visit`.
  void unpack(command &scratch, const std::function<void()> &visit) const;
  /// Whether any launches a kernel of the library.
  bool needs(library_range library) const;

private:
  std::set<const void *> kernels_;
  std::vector<std::uint8_t> last_;
  /// Runs, each of a count of bytes to keep, a count of bytes to change, and those. Two zeros end a command.
  std::deque<std::uint8_t> changes_;
};

} // namespace falx::runtime
