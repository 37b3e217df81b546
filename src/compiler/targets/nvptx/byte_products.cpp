// SYCL 2020 has no dot product of bytes, so quantised kernels spell out what is one instruction:
//
//   sum += int8_t(a) * int8_t(b) + int8_t(a >> 8) * int8_t(b >> 8) + ...    becomes    dp4a(a, b, sum)
//
// By now the optimiser has merged masks into the factors, and has joined such sums into longer ones. So a
// factor is any field that lies within a byte, and each four like terms of a sum make one instruction.
#include "targets/nvptx/steps.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace PatternMatch;

namespace falx::compiler::nvptx {
namespace {

/// Some bits of an integer, extended to 32. Without a word, it is the number 1.
struct bit_field {
  Value *word = nullptr;
  unsigned offset = 0, width = 0;
  bool is_signed = false;

  /// Fields that agree in this can be packed together.
  unsigned layout() const { return (offset % 8 * 16 + width) * 2 + is_signed; }
};

unsigned bits_of(const Value *value) { return value->getType()->getIntegerBitWidth(); }

/// The same bits, in the value that they were shifted or cut out of.
bit_field traced_back(bit_field field) {
  for (Value *source = nullptr;; field.word = source) {
    std::uint64_t shift = 0;
    const APInt *mask = nullptr;
    const unsigned end = field.offset + field.width;
    if (match(field.word, m_Shr(m_Value(source), m_ConstantInt(shift))) && end + shift <= bits_of(source))
      field.offset += shift;
    else if (match(field.word, m_Shl(m_Value(source), m_ConstantInt(shift))) && shift <= field.offset)
      field.offset -= shift;
    else if (match(field.word, m_And(m_Value(source), m_APInt(mask))) &&
             mask->extractBits(field.width, field.offset).isAllOnes())
      continue;
    else if (!match(field.word, m_CombineOr(m_Trunc(m_Value(source)), m_ZExtOrSExt(m_Value(source)))) ||
             end > bits_of(source) || bits_of(source) > 32)
      return field;
  }
}

std::optional<bit_field> field_in(Value *value) {
  Value *source = nullptr;
  std::uint64_t number = 0;
  const unsigned bits = bits_of(value);
  if (!isa<Instruction>(value))
    return std::nullopt;
  if (match(value, m_ZExtOrSExt(m_Value(source))) && bits_of(source) > 8) {
    const std::optional<bit_field> narrow = field_in(source);
    return narrow && narrow->is_signed && isa<ZExtInst>(value) ? std::nullopt : narrow;
  }
  bit_field field;
  if (match(value, m_ZExtOrSExt(m_Value(source))))
    field = {source, 0, bits_of(source), isa<SExtInst>(value)};
  else if (match(value, m_Shr(m_Value(source), m_ConstantInt(number))) && number < bits)
    field = {source, unsigned(number), bits - unsigned(number), match(value, m_AShr(m_Value(), m_Value()))};
  else if (match(value, m_And(m_Value(source), m_ConstantInt(number))) && isMask_64(number))
    field = {source, 0, unsigned(countr_one(number)), false};
  else
    return std::nullopt;
  if (!field.is_signed && field.width > 8) // The top of a short word needs no mask.
    field.width =
        std::clamp(computeKnownBits(value, cast<Instruction>(value)->getDataLayout()).countMaxActiveBits(),
                   1U, field.width);
  field = traced_back(field);
  const bool fits = field.offset % 8 + field.width <= 8 && (field.width == 8 || !field.is_signed);
  return fits && bits_of(field.word) <= 32 ? std::optional(field) : std::nullopt;
}

struct term {
  Value *value;
  std::array<bit_field, 2> factors;
};

std::optional<term> term_in(Value *value) {
  Value *left = nullptr, *right = nullptr;
  if (!match(value, m_OneUse(m_Mul(m_Value(left), m_Value(right))))) {
    const std::optional<bit_field> alone = field_in(value);
    return alone ? std::optional(term{value, {bit_field(), *alone}}) : std::nullopt;
  }
  const std::optional<bit_field> one = field_in(left), other = field_in(right);
  if (!one || !other)
    return std::nullopt;
  return one->layout() <= other->layout() ? term{value, {*one, *other}} : term{value, {*other, *one}};
}

SmallSetVector<Value *, 4> words_of(ArrayRef<term> terms, unsigned side) {
  SmallSetVector<Value *, 4> words;
  for (const term &each : terms)
    words.insert(each.factors[side].word);
  return words;
}

Value *pack(IRBuilderBase &builder, ArrayRef<term> four, unsigned side) {
  constexpr unsigned each_byte = 0x01010101, in_order = 0x3210;
  const bit_field &first = four.front().factors[side];
  if (!first.word)
    return builder.getInt32(each_byte);
  unsigned selector = 0;
  for (const term &each : reverse(four))
    selector =
        selector << 4 | (each.factors[side].word == first.word ? 0 : 4) | each.factors[side].offset / 8;
  Value *packed = builder.CreateZExt(first.word, builder.getInt32Ty());
  if (selector != in_order)
    packed = builder.CreateIntrinsic(
        Intrinsic::nvvm_prmt, {packed, builder.CreateZExt(words_of(four, side).back(), packed->getType()),
                               builder.getInt32(selector)});
  if (first.width == 8)
    return packed;
  return builder.CreateAnd(builder.CreateLShr(packed, first.offset % 8),
                           each_byte * maskTrailingOnes<unsigned>(first.width));
}

Value *add_products(IRBuilderBase &builder, MutableArrayRef<term> four, Value *sum) {
  constexpr Intrinsic::ID by_signs[2][2] = {{Intrinsic::nvvm_idp4a_u_u, Intrinsic::nvvm_idp4a_u_s},
                                            {Intrinsic::nvvm_idp4a_s_u, Intrinsic::nvvm_idp4a_s_s}};
  llvm::sort(four, [](const term &a, const term &b) { return a.factors[1].offset < b.factors[1].offset; });
  const auto [left, right] = four.front().factors;
  return builder.CreateIntrinsic(by_signs[left.is_signed][right.is_signed],
                                 {pack(builder, four, 0), pack(builder, four, 1), sum});
}

/// Reassociation has left the terms in any order.
SmallVector<term> gathered_by_word(ArrayRef<term> terms) {
  SmallVector<term> gathered;
  for (const Value *word : words_of(terms, 1))
    copy_if(terms, std::back_inserter(gathered),
            [&](const term &each) { return each.factors[1].word == word; });
  return gathered;
}

bool is_sum(const Value *value) {
  return value->getType()->isIntegerTy(32) && match(value, m_Add(m_Value(), m_Value()));
}

/// Whether `value` only feeds a longer sum of its block.
bool is_partial_sum(const Value *value) {
  return is_sum(value) && value->hasOneUse() && is_sum(value->user_back()) && isa<Instruction>(value) &&
         cast<Instruction>(value)->getParent() == cast<Instruction>(value->user_back())->getParent();
}

void rewrite_sum(Instruction &whole) {
  MapVector<std::pair<unsigned, unsigned>, SmallVector<term>> by_layout;
  SmallVector<Value *> others;
  for (SmallVector<Value *> work = {whole.getOperand(1), whole.getOperand(0)}; !work.empty();) {
    Value *next = work.pop_back_val();
    if (is_partial_sum(next))
      append_range(work, reverse(cast<Instruction>(next)->operands()));
    else if (const std::optional<term> found = term_in(next))
      by_layout[{found->factors[0].layout(), found->factors[1].layout()}].push_back(*found);
    else
      others.push_back(next);
  }

  IRBuilder<> builder(&whole);
  Value *sum = builder.getInt32(0);
  for (auto &[layouts, unordered] : by_layout) {
    SmallVector<term> terms = gathered_by_word(unordered);
    for (MutableArrayRef<term> rest = terms; !rest.empty();) {
      const MutableArrayRef<term> four = rest.take_front(4);
      // One permutation gathers bytes from at most two words.
      const bool packs = four.size() == 4 && words_of(four, 0).size() <= 2 && words_of(four, 1).size() <= 2;
      if (packs)
        sum = add_products(builder, four, sum);
      else
        others.push_back(rest.front().value);
      rest = rest.drop_front(packs ? 4 : 1);
    }
  }
  if (isa<Constant>(sum))
    return;
  for (Value *other : others)
    sum = builder.CreateAdd(sum, other);
  whole.replaceAllUsesWith(sum);
  RecursivelyDeleteTriviallyDeadInstructions(&whole);
}

} // namespace

void fuse_byte_products(Function &entry) {
  SmallVector<WeakVH> sums;
  for (Instruction &instruction : instructions(entry))
    if (is_sum(&instruction) && !is_partial_sum(&instruction))
      sums.emplace_back(&instruction);
  for (const WeakVH &sum : sums)
    if (sum)
      rewrite_sum(*cast<Instruction>(sum));
}

} // namespace falx::compiler::nvptx
