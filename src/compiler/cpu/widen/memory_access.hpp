// What the widening of loads and of stores have in common. From best to worst, an access becomes
//
//   one scalar access              if all lanes have one address,
//   vector accesses                if the lanes, or runs of them, are contiguous,
//   vector accesses and shuffles   if they are close together, as in an array of small structs,
//   scalar accesses                if they are at constant distances, or else
//   a gather or a scatter.
#pragma once

#include "cpu/widen/access_pattern.hpp"

#include <map>

namespace falx::compiler::cpu {

class memory_access {
protected:
  /// Beyond this many elements from one lane to the next, shuffles cost more than scalar loads.
  static constexpr unsigned most_fields = 4;

  memory_access(vector_builder &builder, llvm::Instruction &original);

  /// Whether vectors of the type have the layout of arrays, and the access may be split or merged.
  bool is_plain() const;
  bool has_masked_form() const { return builder_.chosen.has_mask_registers() || size_ >= 4; }

  /// In bytes from lane 0, for every lane.
  lane_offsets offsets() const;
  /// The length of the longest equal runs of lanes in which `step` bytes lie between neighbours, or zero.
  unsigned run_length(std::int64_t step) const;
  /// The accesses in the same block to other fields of the same struct, and this one, by distance in
  /// elements.
  std::map<std::int64_t, llvm::Instruction *> siblings(std::int64_t fields) const;

  llvm::Value *slice(llvm::Value *lanes, unsigned first, unsigned length);
  /// Keeps what alias analysis knows of the original.
  llvm::Instruction *tagged(llvm::Instruction *wide) const;
  /// Emits `code` for the case that all lanes are active, and `otherwise` for the rest.
  llvm::Value *if_full(vector_builder::emitter code, vector_builder::emitter otherwise);

  vector_builder &builder_;
  llvm::Instruction &original_;
  llvm::Value *pointer_;
  llvm::Type *type_;
  std::int64_t size_;
  llvm::Align alignment_;
  access_pattern pattern_;
  bool close_ = false; ///< Whether arithmetic on the offsets cannot overflow.
  bool owned_ = false; ///< Whether inactive lanes may be read and rewritten.
};

} // namespace falx::compiler::cpu
