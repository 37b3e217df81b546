// Sets one of LLVM's hidden options for a while. The host's passes share them, so none may stay set.
#pragma once

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/CrashRecoveryContext.h>

namespace falx::compiler {

/// Does nothing if the user has set the option.
class scoped_option {
public:
  scoped_option(llvm::StringRef name, llvm::StringRef value)
      : option_(llvm::cl::getRegisteredOptions().lookup(name)) {
    if (option_ && option_->getNumOccurrences() == 0)
      option_->addOccurrence(0, name, value);
    else
      option_ = nullptr;
  }
  scoped_option(const scoped_option &) = delete;
  scoped_option &operator=(const scoped_option &) = delete;
  ~scoped_option() {
    if (option_)
      option_->reset();
  }

private:
  llvm::cl::Option *option_;
  /// A failed `attempt` runs no destructor but those that are registered so.
  llvm::CrashRecoveryContextCleanupRegistrar<scoped_option,
                                             llvm::CrashRecoveryContextDestructorCleanup<scoped_option>>
      cleanup_{this};
};

/// Stops InstCombine from sinking each load into the branch that uses it, where it could no longer be issued
/// early or joined with its neighbours.
inline scoped_option keep_loads_in_place() { return {"instcombine-code-sinking", "false"}; }

} // namespace falx::compiler
