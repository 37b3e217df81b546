// Finds the accesses whose addresses differ by a constant, and writes them so.
//
//   in[(row + 1) * pitch + x]           p = &in[(row + 1) * pitch + x]
//   in[row * pitch + x + pitch]         p                                  the same load, made once
//   in[(row + 1) * pitch + x + 1]       p + 1                              perhaps one wide load with it
//
// Each address is multiplied out into a polynomial, which LLVM's own analyses do not do. The polynomial also
// shows how far the address is aligned.
#include "gpu/tune/steps.hpp"
#include "support/test_pass.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

#include <map>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

constexpr unsigned most_terms = 24, deepest_expression = 24;
constexpr Align widest_access = Align::Constant<16>();

/// How an integer of fewer than 64 bits becomes part of an address. Both give the same if it is not negative.
enum class extension : std::uint8_t { sign, zero, either };

/// A value that is not looked into, extended to 64 bits.
using factor = std::pair<const Value *, extension>;
using product = SmallVector<factor, 2>; ///< Sorted, and empty in the constant term.
/// The coefficients are modulo 2^64, as addresses are, and none is zero.
using polynomial = std::map<product, std::uint64_t>;

void add_term(polynomial &sum, const product &factors, std::uint64_t coefficient) {
  if ((sum[factors] += coefficient) == 0)
    sum.erase(factors);
}

void add_multiple(polynomial &sum, const polynomial &more, std::uint64_t times) {
  for (const auto &[factors, coefficient] : more)
    add_term(sum, factors, coefficient * times);
}

polynomial multiply(const polynomial &left, const polynomial &right) {
  polynomial result;
  for (const auto &[left_factors, left_coefficient] : left)
    for (const auto &[right_factors, right_coefficient] : right) {
      product factors;
      std::ranges::merge(left_factors, right_factors, std::back_inserter(factors));
      add_term(result, factors, left_coefficient * right_coefficient);
    }
  return result;
}

class expander {
public:
  explicit expander(const DataLayout &layout) : layout_(layout) {}

  polynomial of_address(const Value *address) {
    polynomial sum;
    while (const auto *step = dyn_cast<GEPOperator>(address)) {
      SmallMapVector<Value *, APInt, 4> indices;
      APInt offset(64, 0);
      if (!step->collectOffset(layout_, 64, indices, offset))
        break;
      add_term(sum, {}, offset.getZExtValue());
      for (const auto &[index, scale] : indices)
        add_multiple(sum, of_integer(index, extension::sign, 0), scale.getZExtValue());
      address = step->getPointerOperand();
    }
    add_term(sum, {{address, extension::sign}}, 1);
    return sum;
  }

  Align alignment_of(const polynomial &address) const {
    unsigned zeros = Log2(widest_access);
    for (const auto &[factors, coefficient] : address) {
      unsigned of_term = std::countr_zero(coefficient);
      for (const factor &each : factors)
        of_term += computeKnownBits(each.first, layout_).countMinTrailingZeros();
      zeros = std::min(zeros, of_term);
    }
    return Align(1ULL << zeros);
  }

private:
  polynomial of_integer(const Value *value, extension how, unsigned depth) {
    if (const auto *constant = dyn_cast<ConstantInt>(value); constant && constant->getBitWidth() <= 64) {
      polynomial result;
      add_term(result, {}, how == extension::zero ? constant->getZExtValue() : constant->getSExtValue());
      return result;
    }
    if (const auto known = expanded_.find({value, how}); known != expanded_.end())
      return known->second;
    const auto *instruction = dyn_cast<Instruction>(value);
    std::optional<polynomial> result;
    if (instruction && depth < deepest_expression && value->getType()->getScalarSizeInBits() <= 64)
      result = look_into(*instruction, how, depth + 1);
    if (!result || result->size() > most_terms) {
      const bool needs_zeros = how == extension::zero && !isKnownNonNegative(value, layout_);
      result = polynomial{{{{value, needs_zeros ? extension::zero : extension::sign}}, 1}};
    }
    return expanded_[{value, how}] = *result;
  }

  /// The extension that may be applied to the operands of `operation` in place of its result, if any.
  static std::optional<extension> passed_through(const Instruction &operation, extension how) {
    const auto *bits = dyn_cast<PossiblyDisjointInst>(&operation);
    if (bits)
      return bits->isDisjoint() ? std::optional(how) : std::nullopt;
    if (!isa<OverflowingBinaryOperator, TruncInst>(operation))
      return std::nullopt;
    if (operation.getType()->isIntegerTy(64))
      return extension::sign;
    if (how != extension::zero && operation.hasNoSignedWrap())
      return extension::sign;
    if (how != extension::sign && operation.hasNoUnsignedWrap())
      return extension::zero;
    return std::nullopt;
  }

  std::optional<polynomial> look_into(const Instruction &instruction, extension how, unsigned depth) {
    const auto operand = [&](unsigned index, extension as) {
      return of_integer(instruction.getOperand(index), as, depth);
    };
    if (isa<ZExtInst>(instruction))
      return operand(0, instruction.hasNonNeg() ? extension::either : extension::zero);
    if (isa<SExtInst>(instruction) && (how != extension::zero || instruction.getType()->isIntegerTy(64)))
      return operand(0, extension::sign);
    if (how != extension::either && isKnownNonNegative(&instruction, layout_))
      how = extension::either;
    const std::optional<extension> inner = passed_through(instruction, how);
    if (!inner)
      return std::nullopt;

    polynomial result = operand(0, *inner);
    switch (instruction.getOpcode()) {
    case Instruction::Trunc:
      return result;
    case Instruction::Mul:
      return multiply(result, operand(1, *inner));
    case Instruction::Shl:
      if (const auto *places = dyn_cast<ConstantInt>(instruction.getOperand(1));
          places && places->getValue().ult(64))
        return multiply(result, {{{}, 1ULL << places->getZExtValue()}});
      return std::nullopt;
    default:
      add_multiple(result, operand(1, *inner), instruction.getOpcode() == Instruction::Sub ? -1 : 1);
      return result;
    }
  }

  const DataLayout &layout_;
  std::map<factor, polynomial> expanded_;
};

const test_pass step("addresses",
                     [](Module &module, StringRef) { relate_addresses(*module.getFunction("kernel")); });

} // namespace

void relate_addresses(Function &entry) {
  struct anchor {
    Instruction *access; ///< Where it has run, its address cannot be poison.
    Value *address;
    std::uint64_t offset;
  };
  const DominatorTree dominators(entry);
  expander expand(entry.getDataLayout());
  std::map<polynomial, SmallVector<anchor, 1>> anchors;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&entry))
    for (Instruction &access : *block) {
      Value *address = getLoadStorePointerOperand(&access);
      if (!address || address->getType()->getPointerAddressSpace() != 0)
        continue;
      polynomial variable_part = expand.of_address(address);
      setLoadStoreAlignment(&access,
                            std::max(getLoadStoreAlignment(&access), expand.alignment_of(variable_part)));
      const std::uint64_t offset = variable_part[{}];
      variable_part.erase(product());
      if (variable_part.size() == 1)
        continue;

      SmallVector<anchor, 1> &alike = anchors[variable_part];
      const auto *earlier = find_if(
          alike, [&](const anchor &each) { return dominators.dominates(each.access->getParent(), block); });
      if (earlier == alike.end()) {
        alike.push_back({&access, address, offset});
        continue;
      }
      IRBuilder<> builder(&access);
      access.setOperand(isa<LoadInst>(access) ? LoadInst::getPointerOperandIndex()
                                              : StoreInst::getPointerOperandIndex(),
                        builder.CreatePtrAdd(earlier->address, builder.getInt64(offset - earlier->offset)));
    }
}

} // namespace falx::compiler::gpu
