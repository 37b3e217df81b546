// Splits the integers that SPIR-V lacks, such as the `i24` of three chars or an `__int128`, into words of 64
// bits. The bits of the last word that lie beyond the integer are always zero.
//
//   add i128 %a, %b    becomes    %low = %a0 + %b0;  %high = %a1 + %b1 + (%low < %a0)
#include "targets/spirv/legalise/steps.hpp"

#include <llvm/ADT/PostOrderIterator.h>

using namespace llvm;

namespace falx::compiler::spirv {
namespace {

class integer_splitter {
public:
  explicit integer_splitter(Function &function)
      : function_(function), builder_(function.getContext()), word_(builder_.getInt64Ty()),
        zero_(builder_.getInt64(0)) {}

  void run() {
    SmallVector<Instruction *> odd;
    for (BasicBlock *block : ReversePostOrderTraversal(&function_))
      for (Instruction &instruction : *block)
        if (is_odd_integer(instruction.getType()) ||
            any_of(instruction.operands(), [](const Value *each) { return is_odd_integer(each->getType()); }))
          odd.push_back(&instruction);
    for (Instruction *instruction : odd) {
      builder_.SetInsertPoint(instruction);
      split(*instruction);
    }
    for (Instruction *instruction : odd)
      if (auto *phi = dyn_cast<PHINode>(instruction))
        for (const auto [value, from] : zip(phi->incoming_values(), phi->blocks()))
          for (const auto [part, incoming] : zip(split_.at(phi), words_of(value, count_for(phi))))
            cast<PHINode>(part)->addIncoming(incoming, from);
    for (Instruction *instruction : odd)
      instruction->dropAllReferences();
    for (Instruction *instruction : odd)
      instruction->eraseFromParent();
  }

private:
  using words = SmallVector<Value *, 2>;

  static unsigned bits_of(const Value *value) { return value->getType()->getIntegerBitWidth(); }
  static unsigned count_for(const Value *value) { return divideCeil(bits_of(value), 64); }

  /// Any integer, extended or cut to `count` words.
  words words_of(Value *value, unsigned count, bool is_signed = false) {
    words parts;
    if (!is_odd_integer(value->getType())) {
      parts = {builder_.CreateZExt(value, word_)};
    } else if (isa<Constant>(value)) {
      const auto *known = dyn_cast<ConstantInt>(value);
      for (const unsigned index : seq(count_for(value)))
        parts.push_back(known ? builder_.getInt64(known->getValue().getRawData()[index]) : zero_);
    } else {
      parts = split_.at(value);
    }
    if (const unsigned spare = -bits_of(value) % 64; is_signed)
      parts.back() = builder_.CreateAShr(builder_.CreateShl(parts.back(), spare), spare);
    parts.resize(count, is_signed ? builder_.CreateAShr(parts.back(), 63) : zero_);
    return parts;
  }

  /// The 64 bits from `position`, with zeros outside `parts`.
  Value *bits_at(const words &parts, std::int64_t position) {
    const auto word = [&](std::int64_t index) {
      return index >= 0 && index < static_cast<std::int64_t>(parts.size()) ? parts[index] : zero_;
    };
    const std::int64_t index = position >> 6, shift = position & 63;
    Value *low = builder_.CreateLShr(word(index), shift);
    return shift == 0 ? low : builder_.CreateOr(low, builder_.CreateShl(word(index + 1), 64 - shift));
  }

  void add_at(words &sum, unsigned index, Value *term) {
    for (; index < sum.size() && term != zero_; ++index) {
      sum[index] = builder_.CreateAdd(sum[index], term);
      term = builder_.CreateSelect(builder_.CreateICmpULT(sum[index], term), builder_.getInt64(1), zero_);
    }
  }

  words multiply(const words &x, const words &y) {
    words product(x.size(), zero_);
    for (const unsigned i : seq(x.size()))
      for (const unsigned j : seq(x.size() - i))
        if (x[i] != zero_ && y[j] != zero_) {
          add_at(product, i + j, builder_.CreateMul(x[i], y[j]));
          add_at(product, i + j + 1, call_opencl(builder_, OpenCLLIB::UMul_hi, word_, {x[i], y[j]}));
        }
    return product;
  }

  words calculate(BinaryOperator &operation) {
    const Instruction::BinaryOps opcode = operation.getOpcode();
    const unsigned count = count_for(&operation);
    words result = words_of(operation.getOperand(0), count), other = words_of(operation.getOperand(1), count);
    if (operation.isShift()) {
      const std::int64_t by =
          cast<ConstantInt>(operation.getOperand(1))->getLimitedValue(bits_of(&operation));
      const words source = words_of(operation.getOperand(0), 2 * count, opcode == Instruction::AShr);
      for (const std::int64_t index : seq(count))
        result[index] = bits_at(source, 64 * index + (opcode == Instruction::Shl ? -by : by));
      return result;
    }
    if (opcode == Instruction::Mul)
      return multiply(result, other);
    if (opcode == Instruction::Sub)
      add_at(result, 0, builder_.getInt64(1));
    for (const unsigned index : seq(count))
      if (operation.isBitwiseLogicOp())
        result[index] = builder_.CreateBinOp(opcode, result[index], other[index]);
      else
        add_at(result, index, opcode == Instruction::Sub ? builder_.CreateNot(other[index]) : other[index]);
    return result;
  }

  Value *compare(ICmpInst &comparison) {
    const unsigned count = count_for(comparison.getOperand(0));
    const words x = words_of(comparison.getOperand(0), count, comparison.isSigned());
    const words y = words_of(comparison.getOperand(1), count, comparison.isSigned());
    Value *result = nullptr;
    for (const unsigned index : seq(count)) {
      Value *here = builder_.CreateICmp(index + 1 == count ? comparison.getPredicate()
                                                           : comparison.getUnsignedPredicate(),
                                        x[index], y[index]);
      result = result ? builder_.CreateSelect(builder_.CreateICmpEQ(x[index], y[index]), result, here) : here;
    }
    return result;
  }

  /// Loads or stores just the bytes of the integer, in the widest pieces.
  words transfer(Instruction &access) {
    const std::uint64_t bytes = function_.getDataLayout().getTypeStoreSize(access.getAccessType());
    const unsigned count = divideCeil(bytes, 8);
    words parts = isa<StoreInst>(access) ? words_of(access.getOperand(0), count) : words(count, zero_);
    for (std::uint64_t offset = 0, size = 0; offset < bytes; offset += size) {
      size = std::min<std::uint64_t>(8, llvm::bit_floor(bytes - offset));
      Type *type = builder_.getIntNTy(8 * size);
      Value *address =
          builder_.CreateConstGEP1_64(builder_.getInt8Ty(), getLoadStorePointerOperand(&access), offset);
      const Align alignment = commonAlignment(getLoadStoreAlignment(&access), offset);
      if (isa<StoreInst>(access)) {
        builder_.CreateAlignedStore(builder_.CreateTrunc(bits_at(parts, 8 * offset), type), address,
                                    alignment, access.isVolatile());
        continue;
      }
      Value *piece = builder_.CreateAlignedLoad(type, address, alignment, access.isVolatile());
      Value *&part = parts[offset / 8];
      part = builder_.CreateOr(builder_.CreateShl(builder_.CreateZExt(piece, word_), offset % 8 * 8), part);
    }
    return parts;
  }

  void split(Instruction &instruction) {
    words result;
    if (auto *comparison = dyn_cast<ICmpInst>(&instruction))
      return instruction.replaceAllUsesWith(compare(*comparison));
    if (isa<PHINode>(instruction)) {
      while (result.size() < count_for(&instruction))
        result.push_back(builder_.CreatePHI(word_, instruction.getNumOperands()));
      split_[&instruction] = std::move(result);
      return;
    }
    if (auto *operation = dyn_cast<BinaryOperator>(&instruction)) {
      result = calculate(*operation);
    } else if (isa<LoadInst, StoreInst>(instruction)) {
      result = transfer(instruction);
    } else if (isa<TruncInst, ZExtInst, SExtInst>(instruction)) {
      result = words_of(instruction.getOperand(0), count_for(&instruction), isa<SExtInst>(instruction));
    } else if (isa<SelectInst>(instruction)) {
      result = words_of(instruction.getOperand(1), count_for(&instruction));
      for (auto [part, other] : zip(result, words_of(instruction.getOperand(2), result.size())))
        part = builder_.CreateSelect(instruction.getOperand(0), part, other);
    } else {
      reportFatalInternalError("no SPIR-V for an odd integer in " + Twine(instruction.getOpcodeName()));
    }
    if (is_odd_integer(instruction.getType())) {
      result.back() = builder_.CreateAnd(result.back(), ~0ULL >> -bits_of(&instruction) % 64);
      split_[&instruction] = std::move(result);
    } else if (!isa<StoreInst>(instruction)) {
      instruction.replaceAllUsesWith(builder_.CreateTrunc(result.front(), instruction.getType()));
    }
  }

  Function &function_;
  IRBuilder<> builder_;
  Type *word_;
  Value *zero_;
  DenseMap<const Value *, words> split_;
};

} // namespace

bool is_odd_integer(const Type *type) {
  return type->isIntegerTy() && !is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth());
}

void split_odd_integers(Function &function) {
  integer_splitter(function).run();
  expand_operations(function); // An address in a variable has been folded to a constant expression.
}

} // namespace falx::compiler::spirv
