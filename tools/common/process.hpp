// Runs other programs, always from an array of arguments and never through a shell.
#pragma once

#include "common/text.hpp"

#include <csignal>

namespace falx::tools {

struct process_result {
  bool succeeded;
  std::string output; ///< Standard output and standard error together.
};

/// Throws if the program cannot be started, as do the others.
process_result capture(const words &command);

/// Runs a program on this one's streams. Returns its exit status, or 128 plus the signal that ended it.
int run(const words &command);

/// Turns this process into the program.
[[noreturn]] void become(const words &command);

/// While this lives, Ctrl-C and its kin make `run` fail. They stop this process when it
/// goes, and so after the objects made since then have removed their files.
class deferred_interrupts {
public:
  deferred_interrupts();
  deferred_interrupts(const deferred_interrupts &) = delete;
  deferred_interrupts &operator=(const deferred_interrupts &) = delete;
  ~deferred_interrupts();

private:
  struct {
    int number;
    void (*previous)(int);
  } handlers_[3] = {{SIGINT, nullptr}, {SIGTERM, nullptr}, {SIGHUP, nullptr}};
};

} // namespace falx::tools
