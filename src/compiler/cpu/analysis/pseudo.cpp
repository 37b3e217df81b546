#include "cpu/analysis/pseudo.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

// In the order of the enumeration.
constexpr StringLiteral pseudo_names[] = {"any",           "surely",      "pick",    "active",
                                          "origin",        "row_begin",   "row_end", "group_memory",
                                          "vector_memory", "launch_items"};

Type *result_type(IRBuilderBase &builder, pseudo which, ArrayRef<Value *> operands) {
  switch (which) {
  case pseudo::any:
  case pseudo::surely:
  case pseudo::pick:
    return operands.front()->getType();
  case pseudo::active:
    return builder.getVoidTy();
  case pseudo::group_memory:
  case pseudo::vector_memory:
    return builder.getPtrTy();
  default:
    return builder.getInt64Ty();
  }
}

memory_kind kind_of_object(const Value &object) {
  if (isa<Argument>(object))
    return memory_kind::closure;
  if (isa<AllocaInst>(object) || called_pseudo(object) == pseudo::vector_memory)
    return memory_kind::private_;
  const auto callee = called_primitive(object);
  if (callee == primitive::local_base || callee == primitive::local_static ||
      called_pseudo(object) == pseudo::group_memory)
    return memory_kind::local;
  const auto *load = dyn_cast<LoadInst>(&object);
  if (isa<GlobalVariable>(object) || (load && isa<Argument>(getUnderlyingObject(load->getPointerOperand()))))
    return memory_kind::global;
  return memory_kind::unknown;
}

} // namespace

CallInst *emit(IRBuilderBase &builder, pseudo which, ArrayRef<Value *> operands) {
  Type *result = result_type(builder, which, operands);
  std::string name = ("spmd." + pseudo_names[static_cast<unsigned>(which)]).str();
  if (which == pseudo::pick)
    raw_string_ostream(name) << '.' << *result;
  const auto types = map_to_vector(operands, [](Value *operand) { return operand->getType(); });
  auto *callee = cast<Function>(builder.GetInsertBlock()
                                    ->getModule()
                                    ->getOrInsertFunction(name, FunctionType::get(result, types, false))
                                    .getCallee());
  callee->setDoesNotThrow();
  callee->setWillReturn();
  if (!result->isVoidTy())
    callee->setDoesNotAccessMemory();
  if (!result->isVoidTy() && which != pseudo::pick)
    callee->setSpeculatable();
  return builder.CreateCall(callee, operands);
}

CallInst *emit(IRBuilderBase &builder, primitive which, std::optional<unsigned> axis) {
  Function *callee = declare(*builder.GetInsertBlock()->getModule(), which);
  return axis ? builder.CreateCall(callee, builder.getInt32(*axis)) : builder.CreateCall(callee);
}

std::optional<pseudo> called_pseudo(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  StringRef name = call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
  if (!name.consume_front("spmd."))
    return std::nullopt;
  const auto *known = find(pseudo_names, name.split('.').first);
  if (known == std::end(pseudo_names))
    return std::nullopt;
  return static_cast<pseudo>(known - std::begin(pseudo_names));
}

void replace_calls(Function &function, pseudo which, function_ref<Value *(CallBase &)> lower) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (called_pseudo(instruction) == which) {
      instruction.replaceAllUsesWith(lower(cast<CallBase>(instruction)));
      instruction.eraseFromParent();
    }
}

memory_kind memory_of(const Value *pointer) {
  SmallVector<const Value *, 4> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  std::optional<memory_kind> common;
  for (const Value *object : objects) {
    if (isa<UndefValue>(object))
      continue;
    const memory_kind kind = called_pseudo(*object) == pseudo::pick
                                 ? kind_of_object(*getUnderlyingObject(cast<CallInst>(object)->getOperand(0)))
                                 : kind_of_object(*object);
    common = !common || common == kind ? kind : memory_kind::unknown;
  }
  return common.value_or(memory_kind::unknown);
}

bool is_speculatable(const Instruction &instruction) {
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return load->isSimple() && isa<Argument>(load->getPointerOperand()->stripInBoundsConstantOffsets());
  return isSafeToSpeculativelyExecute(&instruction);
}

} // namespace falx::compiler::cpu
