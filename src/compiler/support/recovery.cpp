// LLVM's `CrashRecoveryContext` catches the signal and jumps out of the work. That alone is not safe, because
// the `LLVMContext` still points to value handles in the abandoned frames, and writes to them when its tables
// grow. So the work runs on a stack of its own, which is never freed after a failure.
#include "support/recovery.hpp"

#include "support/diagnostic.hpp"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/Memory.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/WithColor.h>

#include <csignal>
#include <cstring>
#include <ucontext.h>

using namespace llvm;

namespace falx::compiler {
namespace {

constexpr std::size_t stack_bytes = 64 << 20, guard_bytes = 1 << 20;
/// A `CrashRecoveryContext` reports a signal as a shell does.
constexpr int first_signal_code = 128;

struct protected_work {
  function_ref<void()> run;
  std::string error;
};

protected_work *innermost = nullptr;

[[noreturn]] void abandon(StringRef error) {
  innermost->error = error.trim().split('\n').first;
  CrashRecoveryContext::GetCurrent()->HandleExit(EXIT_FAILURE);
}

/// LLVM ends the process when this returns.
void on_fatal_error(void * /*unused*/, const char *reason, bool is_internal) {
  if (innermost && is_internal)
    abandon(reason);
  WithColor::error() << reason << '\n';
}

/// Stands before clang's handler while work runs, and treats an error from one of LLVM's passes as a failure.
struct error_filter final : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &message) override {
    if (message.getSeverity() != DS_Error || is_falx_diagnostic(message))
      return outer->handleDiagnostics(message);
    std::string text;
    raw_string_ostream stream(text);
    DiagnosticPrinterRawOStream printer(stream);
    message.print(printer);
    abandon(text);
  }

  std::unique_ptr<DiagnosticHandler> outer;
};

void install_handlers() {
  remove_fatal_error_handler();
  install_fatal_error_handler(on_fatal_error);
  CrashRecoveryContext::Enable();
  // After a stack overflow the handler can run only on the spare stack that LLVM keeps for signals.
  struct sigaction action = {};
  sigaction(SIGSEGV, nullptr, &action);
  action.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
}

sys::MemoryBlock make_stack() {
  std::error_code error;
  const sys::MemoryBlock stack = sys::Memory::allocateMappedMemory(
      stack_bytes, nullptr, sys::Memory::MF_READ | sys::Memory::MF_WRITE, error);
  if (!error)
    error = sys::Memory::protectMappedMemory({stack.base(), guard_bytes}, sys::Memory::MF_READ);
  if (error)
    reportFatalUsageError("cannot map " + Twine(stack_bytes >> 20) + " MiB for a stack: " + error.message());
  return stack;
}

void run_innermost_on(const sys::MemoryBlock &stack) {
  ucontext_t caller, callee;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = stack.base(), .ss_flags = 0, .ss_size = stack.allocatedSize()};
  callee.uc_link = &caller;
  makecontext(&callee, +[] { innermost->run(); }, 0);
  swapcontext(&caller, &callee);
}

} // namespace

std::optional<std::string> run_recoverably(LLVMContext &context, function_ref<void()> work) {
  protected_work current{work, {}};
  protected_work *outer = std::exchange(innermost, &current);
  error_filter *filter = nullptr;
  if (!outer) {
    install_handlers();
    filter = new error_filter;
    filter->outer = context.getDiagnosticHandler();
    context.setDiagnosticHandler(std::unique_ptr<DiagnosticHandler>(filter));
  }
  const void *trace = SavePrettyStackState();
  const sys::MemoryBlock stack = make_stack();

  CrashRecoveryContext recovery;
  const bool finished = recovery.RunSafely([&] { run_innermost_on(stack); });

  RestorePrettyStackState(trace);
  if (filter)
    context.setDiagnosticHandler(std::move(filter->outer));
  innermost = outer;
  if (finished) {
    const sys::OwningMemoryBlock unmapped_on_return(stack);
    return std::nullopt;
  }
  if (current.error.empty() && recovery.RetCode > first_signal_code)
    return strsignal(recovery.RetCode - first_signal_code);
  return current.error;
}

} // namespace falx::compiler
