// What host IR may hold that a GPU has no counterpart for.
//
// `long double` mostly gets into a kernel by accident, as in `x * 3.14L`. While such values stay in registers
// they are computed as `double`, as nvcc does.
#include "gpu/lower/steps.hpp"
#include "kernel/c_library.hpp"
#include "kernel/inline_ptx.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/ConstantFold.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

bool is_long_double(const Value *value) { return value->getType()->isX86_FP80Ty(); }

bool touches_long_double(const Instruction &instruction) {
  return is_long_double(&instruction) || any_of(instruction.operands(), is_long_double);
}

std::string obstacle_in(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  const StringRef callee = call ? call->getCalledOperand()->getName() : "";
  if (callee.starts_with("llvm.x86."))
    return "uses an x86 intrinsic (in Eigen, define EIGEN_DONT_VECTORIZE)";
  if (call && call->isInlineAsm() && !is_inline_ptx(instruction) &&
      !cast<InlineAsm>(call->getCalledOperand())->getAsmString().empty())
    return "uses x86 assembly";
  if (const auto *array = dyn_cast<AllocaInst>(&instruction); array && !isa<Constant>(array->getArraySize()))
    return "has an array whose size is not a constant";
  const bool in_registers =
      isa<BinaryOperator, UnaryOperator, CmpInst, SelectInst, PHINode, FreezeInst>(instruction) ||
      (instruction.isCast() && !isa<BitCastInst>(instruction)) ||
      (call && call->doesNotAccessMemory() && !call->getType()->isStructTy());
  if (touches_long_double(instruction) && !in_registers)
    return "keeps a long double in memory";
  return {};
}

void redeclare_for_double(CallInst &call) {
  const auto types = map_to_vector(call.args(), [](const Use &argument) { return argument->getType(); });
  auto *type = FunctionType::get(call.getType(), types, /*isVarArg=*/false);
  Module &module = *call.getModule();
  if (const Intrinsic::ID id = call.getIntrinsicID()) {
    SmallVector<Type *> overloads;
    Intrinsic::getIntrinsicSignature(id, type, overloads);
    call.setCalledFunction(Intrinsic::getOrInsertDeclaration(&module, id, overloads));
  } else {
    call.setCalledFunction(
        module.getOrInsertFunction(find_math_function(call.getCalledOperand()->getName())->name, type));
  }
}

/// The addresses of a kernel's `device_global` variables travel in `abi::gpu_arguments`.
std::optional<obstacle> too_many_globals(const kernel &code) {
  constexpr std::size_t most = abi::gpu_arguments::max_globals;
  if (code.info.globals.size() <= most)
    return std::nullopt;
  const User *use = code.module->getNamedGlobal(code.info.globals[most])->user_back();
  return obstacle{isa<Instruction>(use) ? cast<Instruction>(use) : &code.entry->front().front(),
                  "uses " + utostr(code.info.globals.size()) + " device_global variables where a GPU takes " +
                      utostr(most) + " (group them in a struct)"};
}

} // namespace

std::optional<obstacle> find_obstacle(const kernel &code, const family &vendor) {
  for (const Instruction &instruction : instructions(*code.entry))
    for (const std::string &what : {vendor.obstacle_in(instruction), obstacle_in(instruction)})
      if (!what.empty())
        return obstacle{&instruction, what};
  return too_many_globals(code);
}

const Instruction *find_long_double(Function &entry) {
  const auto found = find_if(instructions(entry), touches_long_double);
  return found == inst_end(entry) ? nullptr : &*found;
}

void demote_long_double(Function &entry) {
  SmallVector<Instruction *> affected;
  for (Instruction &instruction : instructions(entry))
    if (touches_long_double(instruction))
      affected.push_back(&instruction);

  Type *narrow = Type::getDoubleTy(entry.getContext());
  for (Instruction *instruction : affected) {
    if (is_long_double(instruction))
      instruction->mutateType(narrow);
    for (Use &operand : instruction->operands())
      if (auto *constant = dyn_cast<Constant>(operand); constant && is_long_double(constant))
        operand = ConstantFoldCastInstruction(Instruction::FPTrunc, constant, narrow);
  }
  for (Instruction *instruction : affected) {
    if (auto *call = dyn_cast<CallInst>(instruction)) {
      redeclare_for_double(*call);
    } else if (instruction->isCast() && instruction->getOperand(0)->getType() == instruction->getType()) {
      instruction->replaceAllUsesWith(instruction->getOperand(0));
      instruction->eraseFromParent();
    }
  }
}

} // namespace falx::compiler::gpu
