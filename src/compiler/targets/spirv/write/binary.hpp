// The words of a SPIR-V module, with its types, constants and variables.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/GlobalVariable.h>

#include <spirv/unified1/spirv.hpp>

#include <map>
#include <set>
#include <vector>

namespace falx::compiler::spirv {

using word = std::uint32_t;
/// Names a type or a value.
using id = word;

/// Ends the attempt. The steps before the writer should have left no such thing.
[[noreturn]] void cannot_write(const llvm::Value &value);

class binary {
public:
  id new_id() { return next_id_++; }
  void require(spv::Capability capability) { capabilities_.insert(capability); }
  void decorate(id target, spv::Decoration decoration, llvm::ArrayRef<word> operands = {});
  /// Appends an instruction to the functions.
  void add(spv::Op opcode, llvm::ArrayRef<word> operands) { append(code_, opcode, operands); }

  /// Of a scalar. Every pointer points to bytes.
  id type_of(llvm::Type *type);
  id integer_type(unsigned bits);
  id vector_type(unsigned bits, unsigned count);
  id array_type(id element, std::uint64_t count);
  /// An array of the widest integers that suit the alignment.
  id storage_type(std::uint64_t bytes, llvm::Align alignment);
  id pointer_type(unsigned address_space, id pointee);
  /// Any other type. Each is declared once.
  id declare_type(spv::Op opcode, llvm::ArrayRef<word> operands) { return declare(opcode, 0, operands); }

  id integer(std::uint64_t value, unsigned bits = 32);
  /// Of a scalar, with zero for what is undefined.
  id constant(const llvm::Constant &value);
  id exchange_length();
  id variable(const llvm::GlobalVariable &global);
  /// The variable through which the entry reads an id or a size.
  id input(spv::BuiltIn which, id type);

  /// The module, whose one kernel is `entry`. With `lanes`, its sub-groups must have that size.
  std::string finish(id entry, llvm::StringRef name, unsigned lanes);

  const id opencl_library = 1;

private:
  static void append(std::vector<word> &section, spv::Op opcode, llvm::ArrayRef<word> operands);
  id declare(spv::Op opcode, id type, llvm::ArrayRef<word> operands);
  /// The type of a table, and its contents.
  std::pair<id, id> contents_of(const llvm::GlobalVariable &table);
  id element_of(const llvm::GlobalVariable &table, std::uint64_t offset, unsigned bits);

  id next_id_ = opencl_library + 1, exchange_length_ = 0;
  std::set<spv::Capability> capabilities_ = {spv::CapabilityAddresses, spv::CapabilityLinkage,
                                             spv::CapabilityKernel};
  std::vector<word> decorations_, declarations_, code_;
  std::map<std::vector<word>, id> declared_;
  std::map<const llvm::GlobalVariable *, id> variables_; ///< Zero while its contents are being declared.
  std::map<spv::BuiltIn, id> inputs_;
};

} // namespace falx::compiler::spirv
