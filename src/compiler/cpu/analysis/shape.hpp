// How a value differs between the lanes of a vector.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Instruction.h>

#include <cstdint>
#include <optional>

namespace falx::compiler::cpu {

using lane_offsets = llvm::SmallVector<std::int64_t, 0>;

/// A value is *regular* if each lane holds the value of lane 0 plus a constant, modulo the size of its type.
/// It is *uniform* if all those constants are zero. Any other value is *varying*.
///
/// Constants that are no arithmetic progression occur where a vector spans rows, as in `id % 16` at width 32.
struct shape {
  bool varying = false;
  lane_offsets offsets; ///< One for each lane, or none if the value is uniform.
  unsigned known = 0;   ///< How many low bits of lane 0 are known.
  std::uint64_t low = 0;

  static shape any() { return {.varying = true, .offsets = {}}; }
  static shape strided(std::int64_t stride, unsigned width);

  bool uniform() const { return !varying && offsets.empty(); }
  /// Regular, but not uniform.
  bool spread() const { return !offsets.empty(); }
  std::int64_t offset(unsigned lane) const { return offsets.empty() ? 0 : offsets[lane]; }
  std::optional<std::int64_t> stride() const;

  /// Whether the lanes differ only in the known bits.
  bool in_one_block() const;
  bool cannot_wrap() const { return uniform() || (known < 64 && in_one_block()); }
  /// The known bits of a lane.
  std::uint64_t low_of(unsigned lane) const;

  bool operator==(const shape &) const = default;
};

/// The shape of a value that may be either.
shape merge(const shape &left, const shape &right);

shape shape_of_constant(const llvm::Value &value);

/// The shape of the result of an operation that has no side effect and is no phi.
shape transfer(const llvm::Instruction &instruction, unsigned width,
               llvm::function_ref<shape(const llvm::Value *)> operand_shape);

} // namespace falx::compiler::cpu
