// Replaces division by a value that is the same for the whole launch with a multiplication.
//
//   row = i / (width * depth)     becomes    row = mul_hi(i, divider[0].multiplier) ...
//
// A GPU has no divide instruction: a 32-bit division takes some twenty others, and a 64-bit one far more. The
// divisor's expression is copied into a function for the host, from whose results the runtime makes the
// `abi::divider`s at each launch. Every divisor but zero works, so this needs no fact.
#include "gpu/interface/entry.hpp"
#include "gpu/tune/steps.hpp"

#include <llvm/ADT/PointerIntPair.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

constexpr unsigned deepest_expression = 8;

/// The parameter and the offset in it that `load` reads, if it reads a parameter.
std::pair<const Argument *, std::int64_t> parameter_read_by(const LoadInst &load) {
  std::int64_t offset = 0;
  const Value *base =
      GetPointerBaseWithConstantOffset(load.getPointerOperand(), offset, load.getDataLayout());
  return {dyn_cast<Argument>(base), offset};
}

/// Whether the host can compute `value` from the parameters, without the risk of a trap.
bool is_invariant(const Value *value, unsigned depth = 0) {
  const auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction)
    return isa<ConstantInt>(value);
  if (!value->getType()->isIntegerTy() || depth > deepest_expression)
    return false;
  if (const auto *load = dyn_cast<LoadInst>(instruction))
    return parameter_read_by(*load).first != nullptr;
  if (instruction->isIntDivRem() && !isa<Constant>(instruction->getOperand(1)))
    return false;
  const auto *extreme = dyn_cast<MinMaxIntrinsic>(instruction);
  return (extreme || isa<BinaryOperator, CastInst, ICmpInst, SelectInst, FreezeInst>(instruction)) &&
         all_of(extreme ? extreme->args() : instruction->operands(),
                [&](const Value *operand) { return is_invariant(operand, depth + 1); });
}

Value *copy_for_host(IRBuilderBase &builder, Value *value) {
  if (isa<Constant>(value))
    return value;
  if (const auto *load = dyn_cast<LoadInst>(value)) {
    const auto [parameter, offset] = parameter_read_by(*load);
    Value *base = builder.GetInsertBlock()->getParent()->getArg(parameter->getArgNo());
    return builder.CreateAlignedLoad(load->getType(),
                                     builder.CreateConstGEP1_64(builder.getInt8Ty(), base, offset), Align(1));
  }
  if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(value)) {
    Value *left = copy_for_host(builder, extreme->getLHS()),
          *right = copy_for_host(builder, extreme->getRHS());
    return builder.CreateBinaryIntrinsic(extreme->getIntrinsicID(), left, right);
  }
  Instruction *copy = cast<Instruction>(value)->clone();
  copy->dropPoisonGeneratingAnnotations();
  copy->setDebugLoc({});
  for (Use &operand : copy->operands())
    operand = copy_for_host(builder, operand);
  return builder.Insert(copy);
}

Value *magnitude(IRBuilderBase &builder, Value *value) {
  return builder.CreateBinaryIntrinsic(Intrinsic::abs, value, builder.getFalse());
}

/// A divisor, and whether it is signed.
using divisor = PointerIntPair<Value *, 1, bool>;

std::unique_ptr<Module> host_code(ArrayRef<divisor> divisors, const Module &host_like, StringRef name) {
  auto module = std::make_unique<Module>("falx.divisors", host_like.getContext());
  module->setTargetTriple(host_like.getTargetTriple());
  module->setDataLayout(host_like.getDataLayout());
  IRBuilder<> builder(module->getContext());
  Type *pointer = builder.getPtrTy();
  Function *finder =
      Function::Create(FunctionType::get(builder.getVoidTy(), {pointer, pointer, pointer}, false),
                       GlobalValue::ExternalLinkage, name, *module);
  finder->setDoesNotThrow();
  builder.SetInsertPoint(BasicBlock::Create(module->getContext(), "", finder));
  for (const auto &[index, each] : enumerate(divisors)) {
    Value *value = copy_for_host(builder, each.getPointer());
    builder.CreateStore(
        builder.CreateZExt(each.getInt() ? magnitude(builder, value) : value, builder.getInt64Ty()),
        builder.CreateConstGEP1_64(builder.getInt64Ty(), finder->getArg(2), index));
  }
  builder.CreateRetVoid();
  return module;
}

/// `at_most_half` says that `dividend` is at most half of its type's range, so a sum cannot overflow.
Value *unsigned_quotient(IRBuilderBase &builder, Value *dividend, std::size_t index, bool at_most_half) {
  Type *type = dividend->getType();
  const unsigned width = type->getIntegerBitWidth();
  const auto field = [&](Type *field_type, std::size_t offset) {
    const std::size_t start = offsetof(abi::gpu_arguments, dividers) + index * sizeof(abi::divider);
    return builder.CreateZExt(load_argument(builder, field_type, start + offset), type);
  };
  Value *multiplier = field(type, width == 64 ? offsetof(abi::divider, multiplier_64)
                                              : offsetof(abi::divider, multiplier_32));
  Type *wide = builder.getIntNTy(2 * width);
  Value *product =
      builder.CreateNUWMul(builder.CreateZExt(dividend, wide), builder.CreateZExt(multiplier, wide));
  Value *high = builder.CreateTrunc(builder.CreateLShr(product, width), type);
  if (at_most_half)
    return builder.CreateLShr(builder.CreateNUWAdd(high, dividend),
                              field(builder.getInt32Ty(), offsetof(abi::divider, shift)));
  Value *rest = builder.CreateLShr(builder.CreateSub(dividend, high),
                                   field(builder.getInt32Ty(), offsetof(abi::divider, first_shift)));
  return builder.CreateLShr(builder.CreateAdd(high, rest),
                            field(builder.getInt32Ty(), offsetof(abi::divider, second_shift)));
}

bool is_signed(const Instruction &division) {
  return division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem;
}

void replace_division(Instruction &division, std::size_t index) {
  IRBuilder<> builder(&division);
  Value *dividend = division.getOperand(0), *by = division.getOperand(1);
  Value *quotient = nullptr;
  if (is_signed(division)) {
    Value *size = unsigned_quotient(builder, magnitude(builder, dividend), index, true);
    quotient = builder.CreateSelect(builder.CreateIsNeg(builder.CreateXor(dividend, by)),
                                    builder.CreateNeg(size), size);
  } else {
    const SimplifyQuery query(division.getDataLayout());
    quotient = unsigned_quotient(builder, dividend, index,
                                 isKnownNonNegative(dividend, query) && isKnownNonNegative(by, query));
  }
  const bool divides = division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::UDiv;
  division.replaceAllUsesWith(divides ? quotient
                                      : builder.CreateSub(dividend, builder.CreateMul(quotient, by)));
  division.eraseFromParent();
}

} // namespace

void use_dividers(Function &entry, const Module &host_like, variant &result) {
  SmallVector<divisor> divisors;
  SmallVector<std::pair<Instruction *, std::size_t>> divisions;
  for (Instruction &instruction : instructions(entry)) {
    if (!instruction.isIntDivRem() ||
        !(instruction.getType()->isIntegerTy(32) || instruction.getType()->isIntegerTy(64)))
      continue;
    const divisor by(instruction.getOperand(1), is_signed(instruction));
    const std::size_t index = find(divisors, by) - divisors.begin();
    if (isa<Constant>(by.getPointer()) || !is_invariant(by.getPointer()) ||
        index == abi::gpu_arguments::max_dividers)
      continue;
    if (index == divisors.size())
      divisors.push_back(by);
    divisions.emplace_back(&instruction, index);
  }
  if (divisors.empty())
    return;
  result.layout.divisor_count = divisors.size();
  result.native = host_code(divisors, host_like, result.symbol);
  for (const auto &[division, index] : divisions)
    replace_division(*division, index);
}

} // namespace falx::compiler::gpu
