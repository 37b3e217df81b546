// Where the lanes of one memory access point, relative to each other.
#pragma once

#include "cpu/analysis/address.hpp"
#include "cpu/widen/vector_builder.hpp"

namespace falx::compiler::cpu {

class access_pattern {
public:
  access_pattern(llvm::Value *pointer, const divergence &shapes, bool may_guess);

  /// The distances in bytes. They are a guess unless the pointer is regular.
  shape lanes;

  struct placement {
    llvm::Value *base;  ///< The address of lane 0.
    llvm::Value *holds; ///< Whether the active lanes are where they were guessed to be; null if certain.
  };
  placement place(vector_builder &builder) const;

  /// The address of every lane, in the form that x86 gathers take: one base and narrow indices.
  llvm::Value *gather_addresses(vector_builder &builder) const;

private:
  llvm::Value *pointer_;
  address sum_;
};

} // namespace falx::compiler::cpu
