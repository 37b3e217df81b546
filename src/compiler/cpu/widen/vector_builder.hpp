// What the parts of the widening step share: the vector and scalar forms of the values translated so far, the
// current mask, and ways to emit code for them.
#pragma once

#include "cpu/analysis/divergence.hpp"
#include "cpu/analysis/plan.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::compiler::cpu {

/// Parameters called `value` or `original` belong to the code of one work-item; results belong to the new
/// code.
class vector_builder : public llvm::IRBuilder<> {
public:
  vector_builder(llvm::Function &kernel, const plan &chosen);

  /// Gives `value` its translation: a vector if it is varying, and otherwise the scalar in lane 0.
  void define(const llvm::Value *value, llvm::Value *translation) { translations_[value] = translation; }
  llvm::Value *scalar(llvm::Value *value) const;
  /// Regular values are spread anew at each use, so that no vector of them has to stay alive.
  llvm::Value *vector(llvm::Value *value);
  llvm::Type *vector_type(llvm::Type *type) const;

  /// `base + offset`, for an integer or a pointer and a scalar or vector offset.
  llvm::Value *advance(llvm::Value *base, llvm::Value *offset);
  llvm::Value *advance(llvm::Value *base, std::int64_t offset);
  llvm::Value *spread(llvm::Value *base, const shape &lanes);
  /// Whether the lanes of `spread(base, lanes)` do not wrap around.
  llvm::Value *no_wrap(llvm::Value *base, const shape &lanes, bool is_signed);

  /// Lane n of a vector of i1 becomes bit n.
  llvm::Value *bits(llvm::Value *flags);
  llvm::Value *all(llvm::Value *flags);
  /// Whether `flags` is set in all active lanes.
  llvm::Value *all_active(llvm::Value *flags);
  /// The active lanes of `lanes`, with `filler` in the others.
  llvm::Value *keep_active(llvm::Value *lanes, llvm::Value *filler);
  llvm::Value *first_active();
  llvm::Value *last_active();
  /// What `value` is in the lane with the given i32 number.
  llvm::Value *in_lane(llvm::Value *value, llvm::Value *lane);

  using emitter = llvm::function_ref<llvm::Value *()>;
  /// Emits an `if` and gives its result, if it has one. A null condition is true.
  llvm::Value *choose(llvm::Value *condition, emitter usual, emitter otherwise);

  /// Runs `original` once for each active lane, in order. This works for any instruction.
  llvm::Value *each_lane(llvm::Instruction &original);

  /// Stack memory for `count` vectors like `like`, for use between two barriers.
  llvm::Value *scratch(llvm::Type *like, unsigned count = 1);
  llvm::BasicBlock *new_block(const llvm::Twine &name);

  const plan &chosen;
  const divergence shapes;
  const unsigned width;
  llvm::Value *mask = nullptr; ///< Null if all lanes are active.

private:
  llvm::Value *in_lane(llvm::Value *value, llvm::Value *lane,
                       llvm::function_ref<llvm::Value *(llvm::Value *)> extract);
  llvm::Instruction *copy_for(llvm::Instruction &original,
                              llvm::function_ref<llvm::Value *(llvm::Value *)> operand);
  /// Puts the lanes of `value` on the stack, `before` some instruction or else here.
  llvm::Value *spill(llvm::Value *value, llvm::Instruction *before);
  llvm::Value *load_lane(llvm::Value *memory, llvm::Type *type, llvm::Value *lane);
  llvm::Value *unrolled(llvm::Instruction &original);

  llvm::Function &kernel_;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> translations_;
};

/// Sets the mask of a builder for a while.
class mask_scope {
public:
  mask_scope(vector_builder &builder, llvm::Value *mask)
      : builder_(builder), saved_(std::exchange(builder.mask, mask)) {}
  mask_scope(const mask_scope &) = delete;
  mask_scope &operator=(const mask_scope &) = delete;
  ~mask_scope() { builder_.mask = saved_; }

private:
  vector_builder &builder_;
  llvm::Value *saved_;
};

// The parts, each in the file of its name. They give the translation of an instruction that is not uniform.

llvm::Value *widen_arithmetic(vector_builder &builder, llvm::Instruction &original);
/// The scalar for `spmd.surely(condition, outcome)`.
llvm::Value *widen_surely(vector_builder &builder, llvm::Value *condition, bool outcome);
llvm::Value *widen_load(vector_builder &builder, llvm::LoadInst &original);
void widen_store(vector_builder &builder, llvm::StoreInst &original);
llvm::Value *widen_atomic(vector_builder &builder, llvm::AtomicRMWInst &original);
llvm::Value *widen_collective(vector_builder &builder, llvm::CallBase &original);

} // namespace falx::compiler::cpu
