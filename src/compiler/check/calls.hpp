// Makes calls of the functions in abi/check.hpp, and the sites that they take.
#pragma once

#include <falx/abi/check.hpp>

#include <llvm/IR/IRBuilder.h>

#include <map>

namespace falx::compiler::check {

/// The bytes that an instruction reads or writes through one of its operands.
struct touch {
  llvm::Use *address;
  llvm::Value *bytes;
  std::uint32_t flags;   ///< Of `abi::check_flag`.
  llvm::Align alignment; ///< What the source promises of the address.
};

/// Those of a load, a store, an atomic or a memory intrinsic. No `abi::check_uses` is among the flags.
llvm::SmallVector<touch, 2> touches_of(llvm::Instruction &instruction);

std::uint32_t flags_of(llvm::AtomicOrdering ordering);

/// Calls `falx_check_<name>`, whose type follows from the arguments.
llvm::CallInst *call_checker(llvm::IRBuilder<> &builder, llvm::StringRef name, llvm::Type *result,
                             llvm::ArrayRef<llvm::Value *> arguments);

/// Moves `builder` into a new block before its place, which runs if `condition` holds, as it seldom does.
void enter_rare_branch(llvm::IRBuilder<> &builder, llvm::Value *condition);

class site_table {
public:
  explicit site_table(llvm::Module &module) : module_(module) {}

  /// The site of the user's line nearest to `place`, which other instructions of that line share.
  llvm::Constant *shared(const llvm::Instruction &place);
  llvm::Constant *distinct(const llvm::Instruction &place);

private:
  llvm::Module &module_;
  llvm::StringMap<llvm::Constant *> files_;
  std::map<std::pair<llvm::StringRef, unsigned>, llvm::Constant *> lines_;
};

} // namespace falx::compiler::check
