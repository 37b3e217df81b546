#include "cpu/analysis/address.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace falx::compiler::cpu {
namespace {

using stride = std::optional<std::int64_t>;

std::int64_t times(std::int64_t a, std::int64_t b) { return static_cast<std::uint64_t>(a) * b; }
std::int64_t plus(std::int64_t a, std::int64_t b) { return static_cast<std::uint64_t>(a) + b; }

class decomposer {
public:
  decomposer(address &sum, const divergence &shapes) : sum_(sum), shapes_(shapes) {}

  /// Adds the offsets in `pointer`, and gives what they are offsets from.
  Value *add_pointer(Value *pointer, std::int64_t scale) {
    while (auto *gep = dyn_cast<GetElementPtrInst>(pointer)) {
      SmallMapVector<Value *, APInt, 4> terms;
      APInt fixed(64, 0);
      if (!cast<GEPOperator>(gep)->collectOffset(gep->getDataLayout(), 64, terms, fixed))
        break;
      sum_.constant = plus(sum_.constant, times(fixed.getSExtValue(), scale));
      for (const auto &[index, size] : terms)
        add(index, times(size.getSExtValue(), scale));
      pointer = gep->getPointerOperand();
    }
    return pointer;
  }

private:
  static bool is_offset(const Value *pointer) {
    const auto *gep = dyn_cast<GetElementPtrInst>(pointer);
    return gep ? is_offset(gep->getPointerOperand()) : isa<ConstantPointerNull>(pointer);
  }

  void add(Value *index, std::int64_t scale) {
    Value *left = nullptr;
    Value *right = nullptr;
    const APInt *constant = nullptr;
    if (!index->getType()->isIntegerTy(64) || ++steps_ > most_steps)
      return add_term(index, scale);
    if (match(index, m_APInt(constant))) {
      sum_.constant = plus(sum_.constant, times(constant->getSExtValue(), scale));
    } else if (match(index, m_PtrToInt(m_Value(left))) && is_offset(left)) {
      add_pointer(left, scale);
    } else if (shapes_.uniform(index) && !match(index, m_Add(m_Value(), m_ConstantInt()))) {
      add_term(index, scale);
    } else if (match(index, m_Add(m_Value(left), m_Value(right))) ||
               match(index, m_Sub(m_Value(left), m_Value(right)))) {
      add(left, scale);
      add(right, isa<AddOperator>(index) ? scale : times(scale, -1));
    } else if (match(index, m_Mul(m_Value(left), m_APInt(constant)))) {
      add(left, times(scale, constant->getSExtValue()));
    } else if (match(index, m_Shl(m_Value(left), m_APInt(constant))) && constant->ult(63)) {
      add(left, times(scale, std::int64_t{1} << constant->getZExtValue()));
    } else {
      add_term(index, scale);
    }
  }

  void add_term(Value *index, std::int64_t scale) {
    for (address::term &term : sum_.terms)
      if (term.index == index) {
        term.scale = plus(term.scale, scale);
        return;
      }
    sum_.terms.push_back({index, scale});
  }

  static constexpr unsigned most_steps = 64;
  address &sum_;
  const divergence &shapes_;
  unsigned steps_ = 0;
};

class guesser {
public:
  explicit guesser(const divergence &shapes) : shapes_(shapes) {}

  stride of(const Value *value) {
    if (const shape known = shapes_.of(value); !known.varying)
      return known.stride();
    // A value that depends on itself counts as uniform there, so that a phi takes the stride it starts with.
    if (const auto [place, added] = guesses_.try_emplace(value, 0); !added)
      return place->second;
    const stride guess = compute(*cast<Instruction>(value));
    return guesses_[value] = guess;
  }

private:
  /// Most vectors take the same input in all lanes, and at a border the uniform one.
  template <class Range> stride one_of(const Range &inputs) {
    std::int64_t chosen = 0;
    for (const Value *input : inputs) {
      const stride guess = of(input);
      if (!guess)
        return std::nullopt;
      if (chosen == 0 || *guess == 1)
        chosen = *guess;
    }
    return chosen;
  }

  stride compute(const Instruction &instruction) {
    if (isa<PHINode>(instruction))
      return one_of(instruction.operand_values());
    if (isa<SelectInst>(instruction))
      return of(instruction.getOperand(0)) ? one_of(drop_begin(instruction.operand_values())) : std::nullopt;
    if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&instruction))
      return one_of(extreme->args());
    if (isa<SExtInst, ZExtInst, TruncInst, FreezeInst>(instruction) ||
        match(&instruction, m_Intrinsic<Intrinsic::abs>()))
      return of(instruction.getOperand(0));
    if (const auto *gep = dyn_cast<GetElementPtrInst>(&instruction))
      return of_address(address(const_cast<GetElementPtrInst *>(gep), shapes_));
    if (!isa<BinaryOperator, ICmpInst>(instruction))
      return std::nullopt;
    const stride left = of(instruction.getOperand(0));
    const stride right = of(instruction.getOperand(1));
    return left && right ? of_binary(instruction, *left, *right) : std::nullopt;
  }

  stride of_address(const address &sum) {
    stride total = of(sum.root);
    for (const address::term &term : sum.terms) {
      const stride part = total ? of(term.index) : std::nullopt;
      total = part ? stride(plus(*total, times(*part, term.scale))) : std::nullopt;
    }
    return total;
  }

  stride of_binary(const Instruction &instruction, std::int64_t left, std::int64_t right) const {
    const auto *constant = dyn_cast<ConstantInt>(instruction.getOperand(1));
    const std::int64_t value = constant ? constant->getValue().trySExtValue().value_or(0) : 0;
    // Below this a divisor or mask changes the result within most vectors.
    const bool large = !constant || std::abs(value) >= shapes_.width - 1;
    if (isa<ICmpInst>(instruction) || (left == 0 && right == 0))
      return 0;
    switch (instruction.getOpcode()) {
    case Instruction::Add:
      return plus(left, right);
    case Instruction::Sub:
      return plus(left, times(right, -1));
    case Instruction::Mul:
      return constant ? stride(times(left, value)) : std::nullopt;
    case Instruction::Shl:
      return constant && value < 32 ? stride(times(left, std::int64_t{1} << value)) : std::nullopt;
    case Instruction::LShr:
    case Instruction::AShr:
      return !constant || value >= Log2_32(shapes_.width) ? stride(0) : std::nullopt;
    case Instruction::UDiv:
    case Instruction::SDiv:
      return right == 0 && large ? stride(0) : std::nullopt;
    case Instruction::And:
      if (constant && (value & (shapes_.width - 1)) == 0)
        return 0;
      [[fallthrough]];
    case Instruction::URem:
    case Instruction::SRem:
    case Instruction::Or:
    case Instruction::Xor:
      return (left == 0 || right == 0) && large ? stride(left + right) : std::nullopt;
    default:
      return std::nullopt;
    }
  }

  const divergence &shapes_;
  DenseMap<const Value *, stride> guesses_;
};

} // namespace

address::address(Value *pointer, const divergence &shapes) {
  root = decomposer(*this, shapes).add_pointer(pointer, 1);
}

std::optional<std::int64_t> address::distance_to(const address &other) const {
  if (root != other.root || !std::ranges::is_permutation(terms, other.terms))
    return std::nullopt;
  return plus(other.constant, times(constant, -1));
}

std::optional<std::int64_t> likely_stride(const Value *value, const divergence &shapes) {
  return guesser(shapes).of(value);
}

} // namespace falx::compiler::cpu
