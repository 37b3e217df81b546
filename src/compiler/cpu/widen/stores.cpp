// Widens stores; memory_access.hpp lists the forms.
//
// AVX2 has no scatter, and its masked stores are slow on AMD processors. So a store first tests whether all
// lanes are active, and in a worker's own memory it blends with what was there.
//
//   store %x, (%pairs + 8 * id);  store %y, (%pairs + 8 * id + 4)    =>    two shuffles, two vector stores
#include "cpu/analysis/pseudo.hpp"
#include "cpu/widen/memory_access.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

/// A launch that moves this much pushes its own results out of the cache.
constexpr std::uint64_t streaming_bytes = 24 << 20;

class store_widener : memory_access {
public:
  store_widener(vector_builder &builder, StoreInst &original)
      : memory_access(builder, original), value_(original.getValueOperand()) {}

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
    fields.reserve(found.size());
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
        // An atomic operation would not order a streaming store as it does others.
        if (other.isAtomic() && getAtomicSyncScopeID(&other) != SyncScope::SingleThread)
          return std::nullopt;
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
    Value *small = builder_.CreateICmpULT(emit(builder_, pseudo::launch_items),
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

void widen_store(vector_builder &builder, StoreInst &original) { store_widener(builder, original).run(); }

} // namespace falx::compiler::cpu
