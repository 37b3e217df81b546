// An address that is not provably regular often is so nearly always. Two tests find out at run time:
//
//   a[(unsigned)(i + k)]     one scalar comparison shows that the lanes do not wrap around
//   a[min(i, n)]             the vector of indices is compared with the one that was guessed
#include "cpu/widen/access_pattern.hpp"

#include "cpu/analysis/pseudo.hpp"

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

/// An index before its extension to 64 bits.
struct narrow_index {
  Value *value;
  bool is_signed = true;

  explicit narrow_index(Value *index) : value(index) {
    if (const auto *extension = dyn_cast<CastInst>(index);
        isa<SExtInst, ZExtInst>(index) && index->getType()->isIntegerTy(64)) {
      value = extension->getOperand(0);
      is_signed = isa<SExtInst>(index);
    }
  }
};

shape guess(const Value *value, const divergence &shapes) {
  if (shape known = shapes.of(value); !known.varying)
    return known;
  const auto stride = likely_stride(value, shapes);
  return stride && isInt<16>(*stride) ? shape::strided(*stride, shapes.width) : shape::any();
}

} // namespace

access_pattern::access_pattern(Value *pointer, const divergence &shapes, bool may_guess)
    : lanes(shapes.of(pointer)), pointer_(pointer), sum_(pointer, shapes) {
  if (!lanes.varying || !may_guess)
    return;
  lane_offsets total(shapes.width, 0);
  const auto add = [&](const Value *value, std::uint64_t scale) {
    const shape part = guess(value, shapes);
    for (unsigned lane = 0; lane < shapes.width; ++lane)
      total[lane] = total[lane] + scale * part.offset(lane);
    return !part.varying;
  };
  if (!add(sum_.root, 1) || !all_of(sum_.terms, [&](const address::term &term) {
        return add(narrow_index(term.index).value, term.scale);
      }))
    return;
  lanes = {.offsets = all_equal(total) ? lane_offsets() : total};
}

access_pattern::placement access_pattern::place(vector_builder &builder) const {
  if (!builder.shapes.of(pointer_).varying)
    return {builder.scalar(pointer_), nullptr};
  Value *holds = builder.getTrue();
  const auto lane_zero = [&](Value *value, bool is_signed) {
    const shape expected = guess(value, builder.shapes);
    Value *base = builder.scalar(value);
    if (builder.shapes.of(value).varying) {
      Value *lane = builder.first_active();
      Value *back = builder.CreateMul(builder.CreateZExt(lane, builder.getInt64Ty()),
                                      builder.getInt64(-*expected.stride()));
      base = builder.advance(builder.CreateExtractElement(builder.vector(value), lane), back);
      Value *as_expected = builder.CreateICmpEQ(builder.vector(value), builder.spread(base, expected));
      holds = builder.CreateAnd(builder.all_active(as_expected), holds);
    }
    if (!value->getType()->isIntegerTy() || value->getType()->isIntegerTy(64))
      return base;
    holds = builder.CreateAnd(builder.no_wrap(base, expected, is_signed), holds);
    return builder.CreateIntCast(base, builder.getInt64Ty(), is_signed);
  };
  Value *base = lane_zero(sum_.root, false);
  for (const address::term &term : sum_.terms) {
    const narrow_index index(term.index);
    base = builder.advance(
        base, builder.CreateMul(lane_zero(index.value, index.is_signed), builder.getInt64(term.scale)));
  }
  return {builder.advance(base, sum_.constant), holds};
}

Value *access_pattern::gather_addresses(vector_builder &builder) const {
  if (!builder.shapes.uniform(sum_.root))
    return builder.vector(pointer_);
  // Every offset into a worker's own memory fits in 32 bits, although the terms that it consists of need not.
  const bool small = is_owned(memory_of(pointer_)) && !isa<PHINode, SelectInst>(sum_.root);
  Value *base = builder.scalar(sum_.root);
  SmallVector<address::term, 4> differing;
  std::int64_t unit = 8;
  for (const address::term &term : sum_.terms)
    if (builder.shapes.uniform(term.index) && !small) {
      Value *index = builder.CreateSExtOrTrunc(builder.scalar(term.index), builder.getInt64Ty());
      base = builder.advance(base, builder.CreateMul(index, builder.getInt64(term.scale)));
    } else {
      differing.push_back(term);
      unit = MinAlign(unit, term.scale);
    }
  base = builder.advance(base, small ? sum_.constant % unit : sum_.constant);

  Type *type = builder.vector_type(builder.getIntNTy(small ? 32 : 64));
  Value *index =
      ConstantInt::get(type, small ? sum_.constant / unit : 0, /*IsSigned=*/true, /*ImplicitTrunc=*/true);
  for (const address::term &term : differing) {
    Value *factor = ConstantInt::get(type, term.scale / unit, /*IsSigned=*/true, /*ImplicitTrunc=*/true);
    index = builder.CreateAdd(
        builder.CreateMul(builder.CreateSExtOrTrunc(builder.vector(term.index), type), factor), index);
  }
  return builder.CreateGEP(builder.getIntNTy(8 * unit), base, index);
}

} // namespace falx::compiler::cpu
