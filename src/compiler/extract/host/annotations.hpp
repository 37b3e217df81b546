// The annotations that Falx's headers and front end put on functions.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>

namespace falx::compiler::extract {

/// An `abi::attribute`, then its arguments.
using attribute_words = llvm::SmallVector<std::uint32_t, 4>;

struct annotations {
  llvm::SetVector<llvm::Function *> external;      ///< Marked `SYCL_EXTERNAL`.
  llvm::StringSet<> uncontracted;                  ///< The names of those in which a pragma forbids fusing.
  llvm::DenseSet<const llvm::Function *> retyping; ///< Those with a placement `new`.
  /// The `[[sycl::...]]` attributes on a declaration that is not the definition.
  llvm::DenseMap<const llvm::Function *, llvm::SmallVector<attribute_words, 2>> attributes;
  /// CUDA's `__device__` variables, each with whether other units see it.
  llvm::SmallVector<std::pair<llvm::GlobalVariable *, bool>> device_variables;
};

/// Reads Falx's annotations and removes them, since they would keep their functions alive.
annotations take_annotations(llvm::Module &host);

} // namespace falx::compiler::extract
