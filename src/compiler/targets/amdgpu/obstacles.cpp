// What a kernel may do on other devices, and AMD's GPUs or their libraries cannot.
#include "kernel/c_library.hpp"
#include "kernel/inline_ptx.hpp"
#include "targets/amdgpu/steps.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace falx::compiler::amdgpu {
namespace {

/// A wave of 64 can address 128 KiB for each lane, and spilled registers need some of that.
constexpr std::uint64_t most_private_kib = 120;

std::uint64_t private_bytes_up_to(const AllocaInst &last) {
  std::uint64_t bytes = 0;
  for (const Instruction *each = &last; each; each = each->getPrevNode())
    if (const auto *variable = dyn_cast<AllocaInst>(each))
      bytes += variable->getAllocationSize(last.getDataLayout()).value_or(TypeSize::getZero());
  return bytes;
}

/// A string goes to the host as its characters, so the compiler must know which pointers are strings.
bool may_hide_strings(const CallBase &print) {
  StringRef format;
  return !getConstantStringInfo(print.getArgOperand(0), format) &&
         any_of(drop_begin(print.args()), [](const Value *value) { return value->getType()->isPointerTy(); });
}

std::string obstacle_in_call(const CallBase &call) {
  if (is_inline_ptx(call))
    return unguarded_ptx.str();
  const Function *callee = call.getCalledFunction();
  if (!callee || !callee->isDeclaration())
    return {};
  const StringRef name = callee->getName();
  if (name == "printf" && may_hide_strings(call))
    return "gives printf a pointer with a format that is no literal, which ROCm cannot print";
  if (const math_function *function = find_math_function(name);
      function && (function->name == "jn" || function->name == "yn"))
    return ("calls " + name + ", which ROCm's math library lacks").str();
  return {};
}

} // namespace

std::string find_obstacle(const Instruction &instruction) {
  if (const auto *variable = dyn_cast<AllocaInst>(&instruction))
    if (const std::uint64_t kib = divideCeil(private_bytes_up_to(*variable), 1024); kib > most_private_kib)
      return "has " + utostr(kib) + " KiB of private variables where an AMD GPU takes " +
             utostr(most_private_kib) + " (keep them in global memory)";
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call ? obstacle_in_call(*call) : "";
}

} // namespace falx::compiler::amdgpu
