#include "common/process.hpp"

#include "common/files.hpp"
#include "common/libiberty.hpp"

#include <cerrno>
#include <memory>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace falx::tools {
namespace {

volatile std::sig_atomic_t pending_interrupt = 0;

[[noreturn]] void cannot_run(const words &command, int error) {
  throw std::system_error(error, std::generic_category(), "cannot run '" + command[0] + "'");
}

class child {
public:
  child(const words &command, int flags) {
    std::fflush(nullptr);
    int error = 0;
    if (pex_run(process_.get(), PEX_SEARCH | flags, command[0].c_str(), argument_array(command).data(),
                nullptr, nullptr, &error))
      cannot_run(command, error);
  }

  std::FILE *output() { return pex_read_output(process_.get(), /*binary=*/0); }

  int wait() {
    int status = 0;
    if (!pex_get_status(process_.get(), 1, &status))
      throw std::system_error(errno, std::generic_category(), "cannot wait for a program");
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }

private:
  std::unique_ptr<pex_obj, void (*)(pex_obj *)> process_{pex_init(PEX_USE_PIPES, "falx", nullptr), pex_free};
};

} // namespace

process_result capture(const words &command) {
  child program(command, PEX_STDERR_TO_STDOUT);
  std::string output = read_stream(program.output()).value_or("");
  return {program.wait() == 0, std::move(output)};
}

int run(const words &command) {
  const int status = child(command, PEX_LAST).wait();
  return pending_interrupt != 0 ? 128 + pending_interrupt : status;
}

void become(const words &command) {
  std::fflush(nullptr);
  execvp(command[0].c_str(), argument_array(command).data());
  cannot_run(command, errno);
}

deferred_interrupts::deferred_interrupts() {
  for (auto &[number, previous] : handlers_) {
    previous = std::signal(number, [](int received) { pending_interrupt = received; });
    if (previous == SIG_IGN) // As under nohup.
      std::signal(number, SIG_IGN);
  }
}

deferred_interrupts::~deferred_interrupts() {
  for (const auto &[number, previous] : handlers_)
    std::signal(number, previous);
  if (pending_interrupt != 0)
    std::raise(pending_interrupt);
}

} // namespace falx::tools
