#include "support/step.hpp"

#include "support/diagnostic.hpp"
#include "support/options.hpp"
#include "support/recovery.hpp"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/TimeProfiler.h>

#include <csignal>

using namespace llvm;

namespace falx::compiler {
namespace {

const options &settings() { return options::from_command_line(); }

struct progress {
  const task &what;
  std::string place = "outside the steps";
};

progress *running = nullptr;

/// Makes a step fail on request, which is how the tests reach every fallback.
void sabotage(StringRef name, const Module &code) {
  for (const StringRef request : settings().sabotage) {
    const auto [where, how] = request.split(':');
    if (!StringRef(running->what.label + "/" + name.str()).ends_with(where))
      continue;
    if (how == "crash")
      std::raise(SIGSEGV);
    if (how == "fatal")
      reportFatalInternalError("sabotage");
    if (how == "error")
      code.getContext().emitError("sabotage");
    for (Function &function : const_cast<Module &>(code))
      if (!function.isDeclaration())
        BasicBlock::Create(code.getContext(), "unfinished", &function);
  }
}

void dump(StringRef name, const Module &code) {
  static StringMap<unsigned> counts;
  const std::string &label = running->what.label;
  const std::string path = formatv("{0}/{1}.{2,0+2}-{3}.ll", settings().dump, label, ++counts[label], name);
  std::error_code error = sys::fs::create_directories(settings().dump);
  if (!error)
    raw_fd_ostream(path, error) << code;
  if (error)
    reportFatalUsageError("--falx-dump: cannot write " + Twine(path) + ": " + error.message());
}

/// With source locations the verifier would visit the debug information of the whole file, at every step of
/// every kernel. Such code is verified when a back end has stripped its copy.
void verify(const Module &code) {
  if (!settings().strict && any_of(code, [](const Function &function) { return function.getSubprogram(); }))
    return;
  bool bad_debug_info = false; // A copy does not list the compile unit that it shares with the host.
  if (!verifyModule(code, nullptr, &bad_debug_info))
    return;
  std::string errors;
  raw_string_ostream stream(errors);
  verifyModule(code, &stream, &bad_debug_info);
  reportFatalInternalError("invalid IR: " + Twine(errors));
}

/// A variable behind the first block takes stack each time that it is reached. That is valid IR, so a step
/// which splits that block too early would pass the verifier.
bool has_stray_variable(const Module &code) {
  const auto is_stray = [](const Instruction &each) {
    const auto *variable = dyn_cast<AllocaInst>(&each);
    return variable && !variable->isStaticAlloca() && isa<Constant>(variable->getArraySize());
  };
  return any_of(code, [&](const Function &function) { return any_of(instructions(function), is_stray); });
}

} // namespace

bool attempt(LLVMContext &context, const task &what, function_ref<void()> work) {
  progress current{what};
  progress *outer = std::exchange(running, &current);
  const std::optional<std::string> failure = run_recoverably(context, work);
  running = outer;
  if (!failure)
    return true;

  const bool is_error = settings().strict || what.instead.empty();
  report_failure(context, is_error ? DS_Error : DS_Warning,
                 formatv("{0} of {1}, for {2} ({3}){4}. Please report this", current.place, what.label,
                         what.kernel_name.empty() ? "all kernels" : "the kernel " + what.kernel_name,
                         *failure, is_error ? "" : ", so " + what.instead));
  return false;
}

void step(StringRef name, const Module &code, function_ref<void()> action) {
  if (!running)
    return action();
  running->place = formatv("in the step '{0}'", name);
  const bool watches_variables = settings().strict && !has_stray_variable(code);
  {
    const TimeTraceScope timed("Falx " + name.str(), running->what.label);
    action();
  }
  running->place = formatv("in the step '{0}'", name); // The action may have had steps of its own.
  sabotage(name, code);
  if (!settings().dump.empty())
    dump(name, code);
  verify(code);
  if (watches_variables && has_stray_variable(code))
    reportFatalInternalError("a variable has left its function's first block");
  running->place = formatv("after the step '{0}'", name);
}

} // namespace falx::compiler
