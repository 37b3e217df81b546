// Gives a kernel's memory its place on the GPU.
//
// All local memory is one array whose size the launch gives, so that it may exceed the limit on static
// arrays: first the `local_static` allocations, then the local accessors. Every pointer in the closure points
// to global memory.
#include "gpu/interface/entry.hpp"
#include "gpu/lower/steps.hpp"
#include "kernel/primitive.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>

#include <map>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

Value *local_memory_at(CallBase &place, std::uint64_t offset) {
  IRBuilder<> builder(&place);
  Value *base = builder.CreateCall(declare(*place.getModule(), primitive::local_base));
  return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base, offset);
}

Constant *local_array(Module &module, unsigned space) {
  constexpr StringLiteral name = "falx_local_memory";
  GlobalVariable *array = module.getNamedGlobal(name);
  if (!array) {
    array = new GlobalVariable(module, ArrayType::get(Type::getInt8Ty(module.getContext()), 0), false,
                               GlobalValue::ExternalLinkage, nullptr, name, nullptr,
                               GlobalValue::NotThreadLocal, space);
    array->setAlignment(Align(abi::local_memory_alignment));
  }
  return ConstantExpr::getAddrSpaceCast(array, PointerType::getUnqual(module.getContext()));
}

} // namespace

std::uint32_t lay_out_local_memory(Function &entry) {
  const SmallVector<CallBase *> accessor_bases = calls_of(entry, primitive::local_base);
  std::map<std::array<std::uint64_t, 3>, std::uint64_t> offsets;
  std::uint64_t end = 0;
  replace_calls(entry, primitive::local_static, [&](CallBase &call) {
    const std::uint64_t size = constant_operand(call, 0), alignment = constant_operand(call, 1);
    // The widest load takes 16 bytes.
    const auto [known, added] = offsets.try_emplace({size, alignment, constant_operand(call, 2)},
                                                    alignTo(end, std::max<std::uint64_t>(alignment, 16)));
    if (added)
      end = known->second + size;
    return local_memory_at(call, known->second);
  });

  end = alignTo(end, abi::local_memory_alignment);
  for (CallBase *call : accessor_bases) {
    call->replaceAllUsesWith(local_memory_at(*call, end));
    call->eraseFromParent();
  }
  return end;
}

void mark_read_only_loads(Function &entry) {
  for (Instruction &instruction : instructions(entry))
    if (auto *load = dyn_cast<LoadInst>(&instruction))
      if (called_primitive(*getUnderlyingObject(load->getPointerOperand())) == primitive::read_only)
        load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(entry.getContext(), {}));
  replace_calls(entry, primitive::read_only, [](CallBase &call) { return call.getArgOperand(0); });
}

void pass_device_globals(Function &entry, ArrayRef<std::string> names) {
  for (const auto &[index, name] : enumerate(names)) {
    GlobalVariable *variable = entry.getParent()->getNamedGlobal(name);
    if (!variable)
      continue;
    convertUsersOfConstantsToInstructions(variable, &entry);
    IRBuilder<> builder(&entry.getEntryBlock().front());
    const std::size_t offset = offsetof(abi::gpu_arguments, globals) + index * sizeof(void *);
    variable->replaceAllUsesWith(load_argument(builder, builder.getPtrTy(), offset));
    variable->eraseFromParent();
  }
}

void lower_address_spaces(Function &entry, const capabilities &gpu) {
  for (Instruction &instruction : make_early_inc_range(instructions(entry))) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load || !load->getType()->isPointerTy() ||
        !isa<Argument>(getUnderlyingObject(load->getPointerOperand())))
      continue;
    // The optimiser would fold a pair of casts away, so the load itself changes its type.
    IRBuilder<> builder(load);
    LoadInst *global = builder.CreateAlignedLoad(builder.getPtrTy(gpu.global_space),
                                                 load->getPointerOperand(), load->getAlign());
    global->copyMetadata(*load, {LLVMContext::MD_align});
    load->replaceAllUsesWith(builder.CreateAddrSpaceCast(global, load->getType()));
    load->eraseFromParent();
  }
  replace_calls(entry, primitive::local_base,
                [&](CallBase &) { return local_array(*entry.getParent(), gpu.local_space); });
}

} // namespace falx::compiler::gpu
