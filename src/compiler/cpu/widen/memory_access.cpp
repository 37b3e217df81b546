#include "cpu/widen/memory_access.hpp"

#include "cpu/analysis/pseudo.hpp"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace falx::compiler::cpu {

constexpr unsigned shortest_run = 4;

memory_access::memory_access(vector_builder &builder, Instruction &original)
    : builder_(builder), original_(original), pointer_(getLoadStorePointerOperand(&original)),
      type_(getLoadStoreType(&original)), size_(original.getDataLayout().getTypeStoreSize(type_)),
      alignment_(commonAlignment(getLoadStoreAlignment(&original), size_)),
      pattern_(pointer_, builder.shapes, builder.chosen.enabled("stride-tests")) {
  const auto [least, most] = std::ranges::minmax(offsets());
  close_ = isInt<32>(least) && isInt<32>(most);
  owned_ = is_owned(memory_of(pointer_)) && close_ &&
           most - least + (most_fields + builder.width) * size_ <= memory_slack &&
           builder.chosen.enabled("blended-stores");
}

bool memory_access::is_plain() const {
  return !original_.isVolatile() && !original_.isAtomic() && isPowerOf2_64(size_) && size_ <= 8 &&
         original_.getDataLayout().typeSizeEqualsStoreSize(type_);
}

lane_offsets memory_access::offsets() const {
  return pattern_.lanes.spread() ? pattern_.lanes.offsets : lane_offsets(builder_.width, 0);
}

unsigned memory_access::run_length(std::int64_t step) const {
  const lane_offsets bytes = offsets();
  unsigned length = builder_.width;
  for (unsigned lane = 1; lane < builder_.width; ++lane)
    if (!close_ || bytes[lane] != bytes[lane - 1] + step)
      length = MinAlign(length, lane);
  return length >= std::min(shortest_run, builder_.width) ? length : 0;
}

Value *memory_access::slice(Value *lanes, unsigned first, unsigned length) {
  return !lanes || length == builder_.width
             ? lanes
             : builder_.CreateShuffleVector(lanes, createSequentialMask(first, length, 0));
}

Instruction *memory_access::tagged(Instruction *wide) const {
  wide->copyMetadata(original_, LLVMContext::MD_tbaa);
  return wide;
}

Value *memory_access::if_full(vector_builder::emitter code, vector_builder::emitter otherwise) {
  const auto unmasked = [&] {
    const mask_scope scope(builder_, nullptr);
    return code();
  };
  return builder_.choose(builder_.mask ? builder_.all(builder_.mask) : nullptr, unmasked, otherwise);
}

std::map<std::int64_t, Instruction *> memory_access::siblings(std::int64_t fields) const {
  std::map<std::int64_t, Instruction *> found = {{0, &original_}};
  const address own(pointer_, builder_.shapes);
  for (Instruction &other : *original_.getParent()) {
    if (other.getOpcode() != original_.getOpcode() || other.isAtomic() || other.isVolatile() ||
        original_.getDataLayout().getTypeSizeInBits(getLoadStoreType(&other)) != 8 * std::uint64_t(size_))
      continue;
    const auto distance = own.distance_to(address(getLoadStorePointerOperand(&other), builder_.shapes));
    if (!distance || *distance % size_ != 0)
      continue;
    // Two for one field would make it unclear which belong together.
    if (&other != &original_ && isa<StoreInst>(other) && found.contains(*distance / size_))
      return {{0, &original_}};
    if (isa<StoreInst>(other) || std::abs(*distance / size_) < fields)
      found.try_emplace(*distance / size_, &other);
  }
  return found;
}

} // namespace falx::compiler::cpu
