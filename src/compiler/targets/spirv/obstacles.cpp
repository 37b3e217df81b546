#include "targets/spirv/obstacles.hpp"

#include "kernel/c_library.hpp"
#include "kernel/inline_ptx.hpp"
#include "targets/spirv/adapt/steps.hpp"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::spirv {
namespace {

/// The drivers inline every call, and would take minutes over more.
constexpr std::uint64_t most_instructions = 200'000;

} // namespace

std::optional<std::uint64_t> obstacle_finder::size_when_inlined(const Function &function) {
  const auto [known, is_new] = sizes_.try_emplace(&function);
  if (!is_new)
    return known->second;
  std::uint64_t size = 0;
  for (const Instruction &instruction : instructions(function)) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    const Function *callee = call ? call->getCalledFunction() : nullptr;
    const std::optional<std::uint64_t> more = callee ? size_when_inlined(*callee) : 0;
    if (!more)
      return std::nullopt;
    size = SaturatingAdd(size, *more, std::uint64_t{1});
  }
  return known->second = size;
}

std::string obstacle_finder::find_in_call(const CallBase &call) {
  if (is_inline_ptx(call))
    return unguarded_ptx.str();
  const Function *callee = call.getCalledFunction();
  if (!callee)
    return {};
  const StringRef name = callee->getName();
  if (prints(name))
    return obstacle_to_printing(call);
  if (callee->isDeclaration() && heap_function_named(name))
    return "uses the heap, which OpenCL lacks";
  if (const math_function *function = find_math_function(name);
      function && callee->isDeclaration() && !has_math_function(*function))
    return ("calls " + name + ", which OpenCL lacks").str();
  const std::optional<std::uint64_t> size = size_when_inlined(*callee);
  if (!size)
    return "recurses, which OpenCL forbids";
  if (size > most_instructions)
    return "has over " + std::to_string(most_instructions) + " instructions once OpenCL inlines its calls";
  return {};
}

std::string obstacle_finder::find(const Instruction &instruction) {
  if (!reachable_.contains(*instruction.getParent()))
    return {};
  if (instruction.isAtomic() && !isa<FenceInst>(instruction))
    if (const std::uint64_t bits = instruction.getDataLayout().getTypeSizeInBits(instruction.getAccessType());
        bits != 32 && bits != 64)
      return "has an atomic of " + std::to_string(bits) + " bits, where OpenCL has 32 and 64";
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call ? find_in_call(*call) : "";
}

} // namespace falx::compiler::spirv
