// Addresses as sums, and guesses at the strides that the shape analysis cannot prove.
#pragma once

#include "cpu/analysis/divergence.hpp"

namespace falx::compiler::cpu {

/// `root + constant + the sum of scale * index`. Indices are sign-extended to 64 bits.
struct address {
  struct term {
    llvm::Value *index;
    std::int64_t scale;
    bool operator==(const term &) const = default;
  };
  llvm::Value *root = nullptr;
  llvm::SmallVector<term, 4> terms;
  std::int64_t constant = 0;

  /// Takes apart the arithmetic in `pointer` that is not uniform.
  address(llvm::Value *pointer, const divergence &shapes);

  /// How many bytes further `other` points, if that is a constant.
  std::optional<std::int64_t> distance_to(const address &other) const;
};

/// The stride that `value` probably has in most vectors: that of `i` for `min(i, n)` or `i % n`, and zero for
/// `i / n`. Code that relies on it must test it.
std::optional<std::int64_t> likely_stride(const llvm::Value *value, const divergence &shapes);

} // namespace falx::compiler::cpu
