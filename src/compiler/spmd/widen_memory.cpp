// Widens loads and stores. From best to worst, an access becomes
//
//   one scalar access              if all lanes have one address,
//   vector accesses                if the lanes, or runs of them, are contiguous,
//   vector accesses and shuffles   if they are close together, as in an array of small structs,
//   scalar accesses                if they are at constant distances, or else
//   a gather or a scatter.
//
// AVX2 has no scatter, and its masked stores are slow on AMD processors. So a store first tests whether all
// lanes are active, and in a worker's own memory it blends with what was there.
#include "spmd/access_pattern.hpp"
#include "spmd/marker.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>

#include <map>

using namespace llvm;

namespace falx::compiler::spmd {
namespace {

/// Beyond this many elements from one lane to the next, shuffles cost more than scalar accesses.
constexpr unsigned most_fields = 4;
constexpr unsigned shortest_run = 4;
/// A launch that moves this much pushes its own results out of the cache.
constexpr std::uint64_t streaming_bytes = 24 << 20;

/// What loads and stores have in common.
class access {
protected:
  access(vector_builder &builder, Instruction &original)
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

  /// Whether vectors of the type have the layout of arrays, and the access may be split or merged.
  bool is_plain() const {
    return !original_.isVolatile() && !original_.isAtomic() && isPowerOf2_64(size_) && size_ <= 8 &&
           original_.getDataLayout().typeSizeEqualsStoreSize(type_);
  }

  lane_offsets offsets() const {
    return pattern_.lanes.spread() ? pattern_.lanes.offsets : lane_offsets(builder_.width, 0);
  }

  /// The length of the longest equal runs of lanes in which `step` bytes lie between neighbours, or zero.
  unsigned run_length(std::int64_t step) const {
    const lane_offsets bytes = offsets();
    unsigned length = builder_.width;
    for (unsigned lane = 1; lane < builder_.width; ++lane)
      if (!close_ || bytes[lane] != bytes[lane - 1] + step)
        length = MinAlign(length, lane);
    return length >= std::min(shortest_run, builder_.width) ? length : 0;
  }

  Value *slice(Value *lanes, unsigned first, unsigned length) {
    return !lanes || length == builder_.width
               ? lanes
               : builder_.CreateShuffleVector(lanes, createSequentialMask(first, length, 0));
  }

  bool has_masked_form() const { return builder_.chosen.has_mask_registers() || size_ >= 4; }

  /// Keeps what alias analysis knows of the original.
  Instruction *tagged(Instruction *wide) const {
    wide->copyMetadata(original_, LLVMContext::MD_tbaa);
    return wide;
  }

  /// Emits `code` for the case that all lanes are active, and `otherwise` for the rest.
  Value *if_full(vector_builder::emitter code, vector_builder::emitter otherwise) {
    const auto unmasked = [&] {
      const mask_scope scope(builder_, nullptr);
      return code();
    };
    return builder_.choose(builder_.mask ? builder_.all(builder_.mask) : nullptr, unmasked, otherwise);
  }

  /// The accesses in the same block to other fields of the same struct, and this one, by distance in
  /// elements.
  std::map<std::int64_t, Instruction *> siblings(std::int64_t fields) const {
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

  vector_builder &builder_;
  Instruction &original_;
  Value *pointer_;
  Type *type_;
  std::int64_t size_;
  Align alignment_;
  access_pattern pattern_;
  bool close_ = false; ///< Whether arithmetic on the offsets cannot overflow.
  bool owned_ = false; ///< Whether inactive lanes may be read and rewritten.
};

class load_widener : access {
public:
  load_widener(vector_builder &builder, LoadInst &original) : access(builder, original) {}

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

class store_widener : access {
public:
  store_widener(vector_builder &builder, StoreInst &original)
      : access(builder, original), value_(original.getValueOperand()) {}

  void run() {
    if (!is_plain()) {
      builder_.each_lane(original_);
      return;
    }
    const std::vector<StoreInst *> fields = whole_struct();
    if (any_of(fields, [&](const StoreInst *field) { return original_.comesBefore(field); }))
      return; // The last of them stores all.
    const auto apart = [&] {
      for (StoreInst *field : fields)
        store_widener(builder_, *field).scatter();
      return fields.empty() ? scatter() : nullptr;
    };
    if (pattern_.lanes.varying || (fields.empty() && !run_length(size_) && !pattern_.lanes.uniform())) {
      apart();
      return;
    }
    const auto [base, holds] = pattern_.place(builder_);
    const auto together = [&] {
      return fields.empty() ? regular(base) : if_full([&] { return interleaved(base, fields); }, apart);
    };
    builder_.choose(holds, together, apart);
  }

private:
  /// Whether the store `field` of one work-item may move past `other`.
  bool commutes(StoreInst &field, Instruction &other) const {
    if (!other.mayReadOrWriteMemory())
      return true;
    if (!isa<LoadInst, StoreInst>(other) || other.isAtomic() || other.isVolatile())
      return false;
    Value *pointer = getLoadStorePointerOperand(&other);
    const memory_kind here = memory_of(pointer_), there = memory_of(pointer);
    if (here != there && here != memory_kind::unknown && there != memory_kind::unknown)
      return true;
    const auto distance =
        address(field.getPointerOperand(), builder_.shapes).distance_to(address(pointer, builder_.shapes));
    const std::int64_t size = other.getDataLayout().getTypeStoreSize(getLoadStoreType(&other));
    return distance && (*distance >= size_ || *distance <= -size);
  }

  /// The stores that together with this one fill a struct, by address, if they can all wait for the last.
  std::vector<StoreInst *> whole_struct() const {
    const std::int64_t count = pattern_.lanes.stride().value_or(0) / size_;
    if (count < 2 || count > 2 * most_fields || count * size_ != pattern_.lanes.stride() ||
        !builder_.chosen.enabled("shuffled-accesses"))
      return {};
    const auto found = siblings(count);
    if (std::ssize(found) != count || found.rbegin()->first - found.begin()->first != count - 1)
      return {};
    std::vector<StoreInst *> fields;
    for (const auto &[distance, field] : found)
      fields.push_back(cast<StoreInst>(field));
    StoreInst *last =
        *max_element(fields, [](const StoreInst *a, const StoreInst *b) { return a->comesBefore(b); });
    for (StoreInst *field : fields) {
      if (getLoadStoreType(field)->isPointerTy() ||
          access_pattern(field->getPointerOperand(), builder_.shapes, builder_.chosen.enabled("stride-tests"))
                  .lanes.offsets != pattern_.lanes.offsets)
        return {};
      for (Instruction *other = field; other != last; other = other->getNextNode())
        if (other != field && !commutes(*field, *other))
          return {};
    }
    return fields;
  }

  Value *interleaved(Value *base, ArrayRef<StoreInst *> fields) {
    const auto columns = map_to_vector(fields, [&](StoreInst *field) {
      return builder_.CreateBitCast(builder_.vector(field->getValueOperand()), builder_.vector_type(type_));
    });
    // Each piece is built by itself, as LLVM takes a vector of 3 * width elements apart lane by lane.
    const unsigned width = builder_.width;
    SmallVector<Value *> rows;
    for (unsigned first = 0; first < width * fields.size(); first += width) {
      Value *&row = rows.emplace_back(columns.front());
      for (unsigned column = 1; column < fields.size(); ++column)
        row = builder_.CreateShuffleVector(
            row, columns[column], map_to_vector(seq(width), [&](unsigned place) -> int {
              const unsigned lane = (first + place) / fields.size(), field = (first + place) % fields.size();
              return field == column  ? width + lane
                     : field > column ? PoisonMaskElem
                     : column == 1    ? lane
                                      : place;
            }));
    }
    const std::int64_t own = find(fields, &original_) - fields.begin();
    return plain_or_streaming(rows, builder_.advance(base, -own * size_));
  }

  Value *regular(Value *base) {
    if (pattern_.lanes.uniform())
      return tagged(
          builder_.CreateAlignedStore(builder_.in_lane(value_, builder_.last_active()), base, alignment_));
    const auto in_runs = [&] {
      const unsigned length = run_length(size_);
      for (unsigned first = 0; first < builder_.width; first += length)
        contiguous(slice(builder_.vector(value_), first, length),
                   builder_.advance(base, pattern_.lanes.offset(first)), slice(builder_.mask, first, length));
      return nullptr;
    };
    if (owned_ || builder_.chosen.has_mask_registers())
      return in_runs();
    return if_full(in_runs, [&] { return has_masked_form() ? in_runs() : scatter(); });
  }

  void contiguous(Value *lanes, Value *start, Value *mask) {
    if (!mask) {
      plain_or_streaming(lanes, start);
    } else if (owned_ && !builder_.chosen.has_mask_registers()) {
      Value *old = builder_.CreateAlignedLoad(lanes->getType(), start, alignment_);
      builder_.CreateAlignedStore(builder_.CreateSelect(mask, lanes, old), start, alignment_);
    } else {
      tagged(builder_.CreateMaskedStore(lanes, start, alignment_, mask));
    }
  }

  /// The bytes that one work-item moves, if this store is to an array that the kernel never reads.
  std::optional<std::uint64_t> traffic_around_output() const {
    if (memory_of(pointer_) != memory_kind::global || builder_.shapes.flow.loop_of(original_.getParent()))
      return std::nullopt;
    const Value *array = getUnderlyingObject(pointer_, 0);
    DenseMap<const Value *, std::uint64_t> bytes;
    for (BasicBlock *block : builder_.shapes.flow.order())
      for (Instruction &other : *block) {
        const Value *pointer = getLoadStorePointerOperand(&other);
        if (!pointer || memory_of(pointer) != memory_kind::global)
          continue;
        if (isa<LoadInst>(other) && getUnderlyingObject(pointer, 0) == array)
          return std::nullopt;
        if (!builder_.shapes.uniform(pointer))
          bytes[getUnderlyingObject(pointer, 0)] =
              other.getDataLayout().getTypeStoreSize(getLoadStoreType(&other));
      }
    return sum_of(make_second_range(bytes), std::uint64_t{0});
  }

  /// A streaming store saves reading the lines that it overwrites, but leaves them out of the cache.
  Value *plain_or_streaming(ArrayRef<Value *> rows, Value *start) {
    const std::uint64_t row_bytes = original_.getDataLayout().getTypeStoreSize(rows.front()->getType());
    const auto store_rows = [&](Align alignment, function_ref<void(StoreInst *)> finish) {
      for (const auto &[index, row] : enumerate(rows))
        finish(builder_.CreateAlignedStore(row, builder_.advance(start, index * row_bytes),
                                           commonAlignment(alignment, index * row_bytes)));
      return nullptr;
    };
    const auto plain = [&] {
      return store_rows(alignment_, [&](StoreInst *store) {
        if (rows.size() == 1)
          tagged(store);
      });
    };
    const bool fills_lines = rows.size() * row_bytes % cache_line == 0;
    const auto traffic =
        fills_lines && !builder_.chosen.fallback && builder_.chosen.enabled("streaming-stores")
            ? traffic_around_output()
            : std::nullopt;
    if (!traffic)
      return plain();
    const auto streaming = [&] {
      return store_rows(Align(cache_line), [&](StoreInst *store) {
        store->setVolatile(true); // Or LLVM would merge it with the plain store.
        store->setMetadata(LLVMContext::MD_nontemporal,
                           MDNode::get(builder_.getContext(), ConstantAsMetadata::get(builder_.getInt32(1))));
      });
    };
    Value *small = builder_.CreateICmpULT(emit(builder_, marker::launch_items),
                                          builder_.getInt64(streaming_bytes / *traffic));
    Value *misaligned =
        builder_.CreateAnd(builder_.CreatePtrToInt(start, builder_.getInt64Ty()), cache_line - 1);
    return builder_.choose(builder_.CreateIsNotNull(builder_.CreateOr(
                               misaligned, builder_.CreateZExt(small, builder_.getInt64Ty()))),
                           plain, streaming);
  }

  Value *scatter() {
    if (!builder_.chosen.has_mask_registers() || size_ < 4 ||
        (!builder_.mask && !builder_.shapes.of(pointer_).varying))
      return builder_.each_lane(original_);
    return tagged(builder_.CreateMaskedScatter(builder_.vector(value_), pattern_.gather_addresses(builder_),
                                               alignment_, builder_.mask));
  }

  Value *value_;
};

} // namespace

Value *widen_load(vector_builder &builder, LoadInst &original) {
  return original.use_empty() && original.isSimple() ? nullptr : load_widener(builder, original).run();
}

void widen_store(vector_builder &builder, StoreInst &original) { store_widener(builder, original).run(); }

} // namespace falx::compiler::spmd
