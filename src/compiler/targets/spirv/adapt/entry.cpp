// Makes an entry one function with the parameters that a driver passes. abi/targets/spirv.hpp is the other
// side.
#include "kernel/primitive.hpp"
#include "targets/spirv/adapt/steps.hpp"

#include <falx/abi/operations.hpp>
#include <falx/abi/targets/spirv.hpp>

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsSPIRV.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace falx::compiler::spirv {
namespace {

using abi::spirv::launch_facts;
using abi::spirv::parameter_layout;

class kernel_maker {
public:
  kernel_maker(Function &entry, const kernel_info &info, variant &made)
      : info_(info), made_(made),
        layout_(info.closure_size, abi::used_argument_bytes(made.layout.divisor_count, info.globals.size())),
        builder_(entry.getContext()), kernel_(declare_kernel(entry)) {
    kernel_.splice(kernel_.end(), &entry);
    builder_.SetInsertPoint(&kernel_.front().front());
    block_ = builder_.CreateAddrSpaceCast(kernel_.getArg(0), builder_.getPtrTy());
    local_ = aligned_local_memory();
    entry.getArg(0)->replaceAllUsesWith(aligned_closure());
    entry.getArg(1)->replaceAllUsesWith(field(layout_.arguments));
    entry.eraseFromParent();
  }

  Function &finish(bool as_one_row) {
    answer_address_tests();
    pass_local_memory();
    if (as_one_row && info_.dimensions > 1)
      unfold_row();
    return kernel_;
  }

private:
  Function &declare_kernel(Function &entry) {
    Type *parameters[] = {builder_.getPtrTy(layout_.is_by_value() ? private_space : global_space),
                          builder_.getPtrTy(local_space)};
    Function &made = *Function::Create(FunctionType::get(builder_.getVoidTy(), parameters, false),
                                       GlobalValue::ExternalLinkage, "", entry.getParent());
    made.takeName(&entry);
    if (layout_.is_by_value())
      made.addParamAttr(0, Attribute::getWithByValType(
                               made.getContext(), ArrayType::get(builder_.getInt64Ty(), layout_.size / 8)));
    return made;
  }

  Value *field(std::uint64_t offset) {
    return builder_.CreateConstInBoundsGEP1_64(builder_.getInt8Ty(), block_, offset);
  }

  Value *load_fact(std::size_t offset) {
    return builder_.CreateLoad(builder_.getInt32Ty(), field(layout_.facts + offset));
  }

  /// This folds away unless the backend has changed the parameter's type, for a driver that does not align
  /// it.
  Instruction *aligned_local_memory() {
    Value *gap = builder_.CreateNeg(builder_.CreatePtrToInt(kernel_.getArg(1), builder_.getInt64Ty()));
    return cast<Instruction>(
        builder_.CreatePtrAdd(kernel_.getArg(1), builder_.CreateAnd(gap, abi::local_memory_alignment - 1)));
  }

  Value *aligned_closure() {
    if (info_.closure_alignment <= parameter_layout::alignment)
      return block_;
    AllocaInst *copy = builder_.CreateAlloca(ArrayType::get(builder_.getInt8Ty(), info_.closure_size));
    copy->setAlignment(Align(info_.closure_alignment));
    builder_.CreateMemCpy(copy, copy->getAlign(), block_, Align(parameter_layout::alignment),
                          info_.closure_size);
    return copy;
  }

  /// The variables of local memory come before the array that the launch sizes, which alone has no
  /// definition. None stays a variable, because Intel's driver for CPUs may give one two addresses when it
  /// vectorises.
  void pass_local_memory() {
    std::uint64_t end = 0;
    const auto place = [&](GlobalVariable &variable) {
      end = alignTo(end, variable.getAlign().valueOrOne());
      convertUsersOfConstantsToInstructions(&variable);
      variable.removeDeadConstantUsers();
      variable.replaceAllUsesWith(builder_.CreateConstGEP1_64(builder_.getInt8Ty(), local_, end));
      end += kernel_.getDataLayout().getTypeAllocSize(variable.getValueType());
    };
    for (const bool is_sized_by_launch : {false, true})
      for (GlobalVariable &variable : kernel_.getParent()->globals())
        if (variable.getAddressSpace() == local_space && variable.isDeclaration() == is_sized_by_launch) {
          builder_.SetInsertPoint(local_->getNextNode());
          place(variable);
        }
    made_.layout.fixed_bytes += alignTo(end, abi::local_memory_alignment);
  }

  /// The start and the size of each piece of local or of private memory.
  SmallVector<std::pair<Value *, Value *>> pieces_of(abi::address_space space) {
    if (space == abi::address_space::local)
      return {{local_, load_fact(offsetof(launch_facts, local_bytes))}};
    const DataLayout &sizes = kernel_.getDataLayout();
    SmallVector<std::pair<Value *, Value *>> pieces = {{block_, builder_.getInt64(layout_.size)}};
    for (Instruction *instruction : to_vector(make_pointer_range(instructions(kernel_))))
      if (auto *variable = dyn_cast<AllocaInst>(instruction)) {
        variable->moveBeforePreserving(kernel_.front().begin());
        pieces.emplace_back(variable, builder_.getInt64(*variable->getAllocationSize(sizes)));
      }
    return pieces;
  }

  Value *lies_in(abi::address_space space, Value *pointer) {
    if (space == abi::address_space::global) {
      Value *is_local = lies_in(abi::address_space::local, pointer);
      return builder_.CreateNot(builder_.CreateOr(is_local, lies_in(abi::address_space::private_, pointer)));
    }
    const auto number = [&](Value *address) {
      return builder_.CreatePtrToInt(builder_.CreateAddrSpaceCast(address, builder_.getPtrTy()),
                                     builder_.getInt64Ty());
    };
    Value *sought = number(pointer), *inside = builder_.getFalse();
    for (const auto &[start, size] : pieces_of(space)) {
      Value *offset = builder_.CreateSub(sought, number(start));
      inside = builder_.CreateOr(builder_.CreateICmpULT(offset, builder_.CreateZExt(size, offset->getType())),
                                 inside);
    }
    return inside;
  }

  /// By comparing addresses, since a driver for CPUs need not know the space of a generic pointer.
  void answer_address_tests() {
    replace_calls(kernel_, primitive::points_into, [&](CallBase &test) {
      builder_.SetInsertPoint(&test);
      return lies_in(static_cast<abi::address_space>(constant_operand(test, 0)), test.getArgOperand(1));
    });
  }

  /// The threads of a block are launched as one row, so their ids follow from their place in that.
  void unfold_row() {
    SmallVector<CallBase *> queries;
    for (Instruction &instruction : instructions(kernel_))
      if (auto *call = dyn_cast<CallBase>(&instruction);
          call && is_contained({Intrinsic::spv_thread_id_in_group, Intrinsic::spv_workgroup_size},
                               call->getIntrinsicID()))
        queries.push_back(call);

    builder_.SetInsertPoint(cast<Instruction>(block_)->getNextNode());
    Value *rest = builder_.CreateIntrinsic(builder_.getInt32Ty(), Intrinsic::spv_thread_id_in_group,
                                           builder_.getInt32(0));
    std::array<Value *, abi::axes> ids{}, sizes{};
    for (const unsigned axis : seq(abi::axes)) {
      const std::uint32_t known = axis < info_.dimensions ? known_local_size(made_.facts, axis) : 1;
      sizes[axis] = known != 0 ? builder_.getInt32(known)
                               : load_fact(offsetof(launch_facts, threads) + axis * sizeof(std::uint32_t));
      ids[axis] = axis + 1 == info_.dimensions ? rest : builder_.CreateURem(rest, sizes[axis]);
      rest = builder_.CreateUDiv(rest, sizes[axis]);
    }
    for (CallBase *query : queries) {
      const auto &answers = query->getIntrinsicID() == Intrinsic::spv_workgroup_size ? sizes : ids;
      query->replaceAllUsesWith(answers[constant_operand(*query, 0)]);
      query->eraseFromParent();
    }
  }

  const kernel_info &info_;
  variant &made_;
  const parameter_layout layout_;
  IRBuilder<> builder_;
  Function &kernel_;
  Value *block_ = nullptr;       ///< The first parameter, as a generic pointer.
  Instruction *local_ = nullptr; ///< The second, aligned.
};

} // namespace

Function &make_kernel(Function &entry, const kernel_info &info, variant &made, bool as_one_row) {
  return kernel_maker(entry, info, made).finish(as_one_row);
}

} // namespace falx::compiler::spirv
