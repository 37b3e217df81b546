// Widens loads; memory_access.hpp lists the forms. Inactive lanes are read only in a worker's own memory.
//
//   load float, ptr (%pairs + 8 * id)    =>    two vector loads, and a shuffle that takes every other element
#include "cpu/widen/memory_access.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

class load_widener : memory_access {
public:
  load_widener(vector_builder &builder, LoadInst &original) : memory_access(builder, original) {}

  Value *run() {
    if (!is_plain())
      return builder_.each_lane(original_);
    const bool guessed = builder_.shapes.of(pointer_).varying;
    if (pattern_.lanes.varying || (guessed && !run_length(size_) && !run_length(0) && !is_compact()))
      return gather();
    const auto [base, holds] = pattern_.place(builder_);
    return builder_.choose(holds, [&] { return regular(base); }, [&] { return gather(); });
  }

private:
  bool is_compact() const {
    const auto [least, most] = std::ranges::minmax(offsets());
    return builder_.chosen.enabled("shuffled-accesses") && close_ &&
           most - least < most_fields * builder_.width * size_ &&
           all_of(offsets(), [&](std::int64_t offset) { return offset % size_ == 0; });
  }

  Value *regular(Value *base) {
    const bool masked = builder_.mask && !owned_;
    if (pattern_.lanes.uniform())
      return builder_.CreateVectorSplat(builder_.width,
                                        tagged(builder_.CreateAlignedLoad(type_, base, alignment_)));
    if (masked && run_length(size_) && has_masked_form())
      return in_runs(base, builder_.mask);
    const auto unmasked = [&]() -> Value * {
      if (run_length(size_))
        return in_runs(base, nullptr);
      return is_compact() && !run_length(0) ? shuffled(base) : one_by_one(base);
    };
    return masked ? if_full(unmasked, [&] { return gather(); }) : unmasked();
  }

  Value *in_runs(Value *base, Value *mask) {
    const unsigned length = run_length(size_);
    auto *type = FixedVectorType::get(type_, length);
    SmallVector<Value *> runs;
    for (unsigned first = 0; first < builder_.width; first += length) {
      Value *start = builder_.advance(base, pattern_.lanes.offset(first));
      if (mask)
        runs.push_back(tagged(builder_.CreateMaskedLoad(type, start, alignment_, slice(mask, first, length),
                                                        Constant::getNullValue(type))));
      else
        runs.push_back(tagged(builder_.CreateAlignedLoad(type, start, alignment_)));
    }
    return runs.size() == 1 ? runs.front() : concatenateVectors(builder_, runs);
  }

  /// The fields of one struct all load the same vectors, so that LLVM keeps only one set of them. Nothing is
  /// read before the first byte that some lane wants, or after the last.
  Value *shuffled(Value *base) {
    auto [first, last] = std::ranges::minmax(offsets());
    first /= size_;
    last /= size_;
    const auto fields = siblings(std::abs(pattern_.lanes.stride().value_or(0) / size_));
    if (fields.rbegin()->first - fields.begin()->first < most_fields) {
      first += fields.begin()->first;
      last += fields.rbegin()->first;
    }
    const std::int64_t length =
        std::min<std::int64_t>(builder_.width, llvm::bit_floor<std::uint64_t>(last - first + 1));
    const std::int64_t count = divideCeil(last - first + 1, length);
    const std::int64_t overlap = owned_ ? 0 : count * length - (last - first + 1);
    SmallVector<Value *> pieces;
    for (std::int64_t piece = 0; piece < count; ++piece) {
      const std::int64_t start = first + piece * length - (piece + 1 == count ? overlap : 0);
      pieces.push_back(builder_.CreateAlignedLoad(FixedVectorType::get(type_, length),
                                                  builder_.advance(base, start * size_), alignment_));
    }
    const auto sources = map_to_vector(offsets(), [&](std::int64_t offset) -> int {
      const std::int64_t index = offset / size_ - first;
      return index >= (count - 1) * length ? index + overlap : index;
    });
    return builder_.CreateShuffleVector(count == 1 ? pieces.front() : concatenateVectors(builder_, pieces),
                                        sources);
  }

  Value *one_by_one(Value *base) {
    Value *result = PoisonValue::get(builder_.vector_type(type_));
    for (const auto &[lane, offset] : enumerate(offsets()))
      result = builder_.CreateInsertElement(
          result, tagged(builder_.CreateAlignedLoad(type_, builder_.advance(base, offset), alignment_)),
          lane);
    return result;
  }

  Value *gather() {
    if (size_ < 4)
      return builder_.each_lane(original_);
    Type *type = builder_.vector_type(type_);
    return tagged(builder_.CreateMaskedGather(type, pattern_.gather_addresses(builder_), alignment_,
                                              builder_.mask, Constant::getNullValue(type)));
  }
};

} // namespace

Value *widen_load(vector_builder &builder, LoadInst &original) {
  return original.use_empty() && original.isSimple() ? nullptr : load_widener(builder, original).run();
}

} // namespace falx::compiler::cpu
