// Makes an entry a PTX kernel, whose parameters are passed by value. abi/gpu.hpp is the other side.
#include "targets/nvptx/steps.hpp"

#include <falx/abi/targets/nvptx.hpp>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::nvptx {
namespace {

void make_by_value(Argument &parameter, std::uint64_t size, std::uint64_t alignment) {
  LLVMContext &context = parameter.getContext();
  parameter.getParent()->removeParamAttrs(parameter.getArgNo(), AttributeMask(parameter.getAttributes()));
  AttrBuilder attributes(context);
  attributes.addByValAttr(ArrayType::get(Type::getInt8Ty(context), size)).addAlignmentAttr(alignment);
  // A parameter that may be written, or whose address is taken, would be copied to each thread's stack.
  parameter.addAttrs(attributes.addAttribute(Attribute::ReadOnly).addAttribute("nvvm.grid_constant"));
}

/// ptxas gives a thread as many registers as the largest block allows. A variant without a bound may come
/// out too large for some launches, which then take the next; the general one is fit for all.
void bound_block(Function &entry, const kernel_info &info, ArrayRef<abi::fact> facts) {
  SmallVector<std::string> sizes;
  for (unsigned axis = 0; axis < info.dimensions; ++axis)
    sizes.push_back(utostr(known_local_size(facts, axis)));
  if (!is_contained(sizes, "0"))
    entry.addFnAttr("nvvm.reqntid", join(sizes, ","));
  else if (info.kind == abi::kernel_kind::nd_range && facts.empty())
    entry.addFnAttr("nvvm.maxntid", utostr(abi::max_group_size));
}

} // namespace

void make_kernel(Function &entry, const kernel_info &info, ArrayRef<abi::fact> facts) {
  entry.setCallingConv(CallingConv::PTX_Kernel);
  if (info.closure_size <= abi::nvptx::largest_closure_parameter)
    make_by_value(*entry.getArg(0), info.closure_size, info.closure_alignment);
  make_by_value(*entry.getArg(1), sizeof(abi::gpu_arguments), alignof(abi::gpu_arguments));
  bound_block(entry, info, facts);
}

void trim_arguments(Function &entry) {
  std::int64_t used = 1;
  for (Instruction &instruction : instructions(entry)) {
    Value *address = getLoadStorePointerOperand(&instruction);
    if (!address)
      continue;
    SmallVector<const Value *> objects;
    getUnderlyingObjects(address, objects);
    if (!is_contained(objects, entry.getArg(1)))
      continue;
    std::int64_t offset = 0;
    if (GetPointerBaseWithConstantOffset(address, offset, entry.getDataLayout()) != entry.getArg(1))
      return;
    used = std::max<std::int64_t>(
        used, offset + entry.getDataLayout().getTypeStoreSize(instruction.getAccessType()));
  }
  make_by_value(*entry.getArg(1), alignTo(used, alignof(abi::gpu_arguments)), alignof(abi::gpu_arguments));
}

} // namespace falx::compiler::nvptx
