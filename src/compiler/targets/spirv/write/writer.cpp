#include "targets/spirv/write/writer.hpp"

#include "kernel/primitive.hpp"
#include "targets/spirv/ir/forms.hpp"
#include "targets/spirv/write/binary.hpp"
#include "targets/spirv/write/opcodes.hpp"

#include <falx/abi/launch.hpp>

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsSPIRV.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace falx::compiler::spirv {
namespace {

class writer {
public:
  writer(Function &kernel, unsigned lanes)
      : kernel_(kernel), layout_(kernel.getDataLayout()), lanes_(lanes) {}

  std::string run() {
    for (const Function &function : *kernel_.getParent())
      if (!function.isDeclaration())
        write_function(function);
    return out_.finish(id_of(&kernel_), kernel_.getName(), lanes_);
  }

private:
  /// A phi may name a value before its instruction is written.
  id id_of(const Value *value) {
    if (const auto *constant = dyn_cast<Constant>(value); constant && !isa<GlobalObject>(value))
      return out_.constant(*constant);
    id &known = ids_[value];
    return known = known != 0 ? known : out_.new_id();
  }

  /// Writes an instruction whose result is `value`, or else a new id.
  id make(spv::Op opcode, id type, ArrayRef<word> operands, const Value *value = nullptr) {
    SmallVector<word> all = {type, value ? id_of(value) : out_.new_id()};
    append_range(all, operands);
    out_.add(opcode, all);
    return all[1];
  }

  id define(const Value &value, spv::Op opcode, ArrayRef<word> operands) {
    return make(opcode, out_.type_of(value.getType()), operands, &value);
  }

  id cast_to(id pointee, id pointer, unsigned space) {
    return make(spv::OpBitcast, out_.pointer_type(space, pointee), pointer);
  }

  id pointer_to(Type *type, const Value *pointer) {
    return type->isIntegerTy(8)
               ? id_of(pointer)
               : cast_to(out_.type_of(type), id_of(pointer), pointer->getType()->getPointerAddressSpace());
  }

  /// What a value of the IR is called, and the id of the typed pointer that it is a cast of.
  using address_list = SmallVector<std::pair<const Value *, id>>;

  void begin_function(const Function &function, ArrayRef<id> parameter_types,
                      spv::FunctionControlMask control) {
    SmallVector<word> signature = {out_.type_of(function.getReturnType())};
    append_range(signature, parameter_types);
    make(spv::OpFunction, signature.front(), {control, out_.declare_type(spv::OpTypeFunction, signature)},
         &function);
  }

  void begin_helper(const Function &helper) {
    begin_function(
        helper,
        map_to_vector(helper.getFunctionType()->params(), [&](Type *each) { return out_.type_of(each); }),
        spv::FunctionControlDontInlineMask);
    for (const Argument &parameter : helper.args())
      define(parameter, spv::OpFunctionParameter, {});
  }

  address_list begin_kernel() {
    const Argument &block = *kernel_.getArg(0);
    const id contents =
        block.hasByValAttr()
            ? out_.declare_type(
                  spv::OpTypeStruct,
                  out_.storage_type(layout_.getTypeAllocSize(block.getParamByValType()), Align(8)))
            : out_.integer_type(64);
    // A driver aligns local memory as the type that the parameter points to asks.
    const id types[] = {
        out_.pointer_type(block.getType()->getPointerAddressSpace(), contents),
        out_.pointer_type(local_space, out_.vector_type(64, abi::local_memory_alignment / 8))};
    begin_function(kernel_, types, spv::FunctionControlMaskNone);
    address_list addresses;
    for (const Argument &parameter : kernel_.args())
      addresses.emplace_back(&parameter, make(spv::OpFunctionParameter, types[parameter.getArgNo()], {}));
    if (block.hasByValAttr()) {
      out_.decorate(addresses.front().second, spv::DecorationFuncParamAttr,
                    spv::FunctionParameterAttributeByVal);
      out_.decorate(addresses.front().second, spv::DecorationAlignment, 8);
    }
    return addresses;
  }

  void declare_variables(const Function &function, address_list addresses) {
    for (const Instruction &instruction : instructions(function))
      if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) {
        const id type = out_.storage_type(*variable->getAllocationSize(layout_), variable->getAlign());
        const id made =
            make(spv::OpVariable, out_.pointer_type(private_space, type), spv::StorageClassFunction);
        out_.decorate(made, spv::DecorationAlignment, variable->getAlign().value());
        addresses.emplace_back(variable, made);
      }
    for (const GlobalVariable &variable : kernel_.getParent()->globals())
      if (any_of(variable.users(), [&](const User *user) {
            return isa<Instruction>(user) && cast<Instruction>(user)->getFunction() == &function;
          })) {
        ids_.erase(&variable); // Each function has a cast of its own.
        addresses.emplace_back(&variable, out_.variable(variable));
      }
    for (const auto &[value, address] : addresses)
      define(*value, spv::OpBitcast, address);
  }

  void write_function(const Function &function) {
    address_list addresses;
    if (&function == &kernel_)
      addresses = begin_kernel();
    else
      begin_helper(function);
    for (const BasicBlock *block : ReversePostOrderTraversal<const Function *>(&function)) {
      out_.add(spv::OpLabel, id_of(block));
      if (block->isEntryBlock())
        declare_variables(function, addresses);
      for (const Instruction &instruction : *block)
        if (!isa<AllocaInst>(instruction))
          write(instruction);
    }
    out_.add(spv::OpFunctionEnd, {});
  }

  /// Each index steps over elements of its own size, which keeps the stride plain for the driver.
  void write_address(const GetElementPtrInst &address) {
    SmallMapVector<Value *, APInt, 4> indices;
    APInt offset(64, 0);
    if (!address.collectOffset(layout_, 64, indices, offset))
      cannot_write(address);
    SmallVector<std::pair<id, std::uint64_t>> steps;
    for (const auto &[index, size] : indices)
      steps.emplace_back(index->getType()->isIntegerTy(64)
                             ? id_of(index)
                             : make(spv::OpSConvert, out_.integer_type(64), id_of(index)),
                         size.getZExtValue());
    if (!offset.isZero())
      steps.emplace_back(out_.integer(offset.getZExtValue(), 64), 1);

    const unsigned space = address.getAddressSpace();
    const spv::Op opcode =
        address.isInBounds() && steps.size() == 1 ? spv::OpInBoundsPtrAccessChain : spv::OpPtrAccessChain;
    id pointer = id_of(address.getPointerOperand()), pointee = out_.integer_type(8);
    for (const auto &[index, size] : steps) {
      const id element = size <= 8 && isPowerOf2_64(size)
                             ? out_.integer_type(8 * size)
                             : out_.storage_type(size, commonAlignment(Align(8), size));
      if (std::exchange(pointee, element) != element)
        pointer = cast_to(element, pointer, space);
      pointer = make(opcode, out_.pointer_type(space, element), {pointer, index});
    }
    define(address, pointee == out_.integer_type(8) ? spv::OpCopyObject : spv::OpBitcast, pointer);
  }

  void write_access(const Instruction &access) {
    const id pointer = pointer_to(access.getAccessType(), getLoadStorePointerOperand(&access));
    const word flags = spv::MemoryAccessAlignedMask |
                       (access.isVolatile() ? spv::MemoryAccessVolatileMask : spv::MemoryAccessMaskNone);
    const word alignment = getLoadStoreAlignment(&access).value();
    if (isa<LoadInst>(access))
      define(access, spv::OpLoad, {pointer, flags, alignment});
    else
      out_.add(spv::OpStore, {pointer, id_of(access.getOperand(0)), flags, alignment});
  }

  id semantics(AtomicOrdering ordering) { return out_.integer(semantics_for(ordering)); }

  void write_atomic(const Instruction &atomic) {
    const id scope = out_.integer(scope_for(atomic));
    if (const auto *fence = dyn_cast<FenceInst>(&atomic))
      return out_.add(spv::OpMemoryBarrier, {scope, semantics(fence->getOrdering())});
    Type *type = atomic.getAccessType();
    if (type->isIntegerTy(64))
      out_.require(spv::CapabilityInt64Atomics);
    const id pointer = pointer_to(type, atomic.getOperand(isa<StoreInst>(atomic) ? 1 : 0));
    const auto operand = [&](unsigned index) { return id_of(atomic.getOperand(index)); };
    if (const auto *load = dyn_cast<LoadInst>(&atomic))
      define(atomic, spv::OpAtomicLoad, {pointer, scope, semantics(load->getOrdering())});
    else if (const auto *store = dyn_cast<StoreInst>(&atomic))
      out_.add(spv::OpAtomicStore, {pointer, scope, semantics(store->getOrdering()), operand(0)});
    else if (const auto *update = dyn_cast<AtomicRMWInst>(&atomic))
      define(atomic, opcode_for(update->getOperation()),
             {pointer, scope, semantics(update->getOrdering()), operand(1)});
    else if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&atomic)) // Its id stands for the old value.
      make(spv::OpAtomicCompareExchange, out_.type_of(type),
           {pointer, scope, semantics(exchange->getMergedOrdering()),
            semantics(exchange->getFailureOrdering()), operand(2), operand(1)},
           exchange);
  }

  void write_outcome(const ExtractValueInst &part) {
    const auto *exchange = dyn_cast<AtomicCmpXchgInst>(part.getAggregateOperand());
    if (!exchange)
      cannot_write(part);
    if (part.getIndices().front() == 0)
      define(part, spv::OpCopyObject, id_of(exchange));
    else
      define(part, spv::OpIEqual, {id_of(exchange), id_of(exchange->getCompareOperand())});
  }

  void write_id(const CallBase &query, spv::BuiltIn which) {
    const id triple = out_.vector_type(64, abi::axes);
    const id all = make(spv::OpLoad, triple, out_.input(which, triple));
    define(query, query.getType()->isIntegerTy(64) ? spv::OpCopyObject : spv::OpUConvert,
           make(spv::OpCompositeExtract, out_.integer_type(64),
                {all, static_cast<word>(constant_operand(query, 0))}));
  }

  void write_collective(const CallBase &call, primitive which) {
    const id scope = out_.integer(which == primitive::barrier ? spv::ScopeWorkgroup : spv::ScopeSubgroup);
    const auto operand = [&](unsigned index) { return id_of(call.getArgOperand(index)); };
    switch (which) {
    case primitive::barrier:
    case primitive::sub_group_barrier:
      return out_.add(spv::OpControlBarrier, {scope, scope, semantics(AtomicOrdering::AcquireRelease)});
    case primitive::shuffle:
      out_.require(spv::CapabilityGroupNonUniformShuffle);
      define(call, spv::OpGroupNonUniformShuffle, {scope, operand(1), operand(2)});
      return;
    case primitive::ballot:
      out_.require(spv::CapabilityGroupNonUniformBallot);
      define(call, spv::OpCompositeExtract,
             {make(spv::OpGroupNonUniformBallot, out_.vector_type(32, 4), {scope, operand(0)}), 0});
      return;
    case primitive::sub_group_reduce:
      out_.require(spv::CapabilityGroupNonUniformArithmetic);
      define(call, opcode_for(static_cast<abi::operation>(constant_operand(call, 0))),
             {scope, spv::GroupOperationReduce, operand(1)});
      return;
    default:
      cannot_write(call);
    }
  }

  void write_library_call(const CallBase &call, OpenCLLIB::Entrypoints function) {
    SmallVector<word> operands = {out_.opencl_library, function};
    Type *second_result = function == OpenCLLIB::Modf ? call.getType() : Type::getInt32Ty(call.getContext());
    for (const Value *argument : call.args())
      operands.push_back(argument->getType()->isPointerTy() && function != OpenCLLIB::Printf
                             ? pointer_to(second_result, argument->stripPointerCasts())
                             : id_of(argument));
    define(call, spv::OpExtInst, operands);
  }

  void write_call(const CallBase &call) {
    if (const std::optional<primitive> which = called_primitive(call))
      return write_collective(call, *which);
    if (const auto function = opencl_function_of(call))
      return write_library_call(call, *function);
    if (asks_exchanges_in_memory(call))
      return void(define(call, spv::OpINotEqual, {out_.exchange_length(), out_.integer(1)}));
    if (const Function *callee = call.getCalledFunction(); callee && !callee->isDeclaration()) {
      SmallVector<word> operands = {id_of(callee)};
      for (const Value *argument : call.args())
        operands.push_back(id_of(argument));
      return void(define(call, spv::OpFunctionCall, operands));
    }
    switch (call.getIntrinsicID()) {
    case Intrinsic::spv_thread_id_in_group:
      return write_id(call, spv::BuiltInLocalInvocationId);
    case Intrinsic::spv_workgroup_size:
      return write_id(call, spv::BuiltInWorkgroupSize);
    case Intrinsic::spv_group_id:
      return write_id(call, spv::BuiltInWorkgroupId);
    default:
      cannot_write(call);
    }
  }

  void write_phi(const PHINode &phi) {
    SmallVector<word> operands;
    for (const auto [index, from] : enumerate(phi.blocks()))
      if (phi.getBasicBlockIndex(from) == static_cast<int>(index))
        operands.append({id_of(phi.getIncomingValue(index)), id_of(from)});
    define(phi, spv::OpPhi, operands);
  }

  void write_terminator(const Instruction &end) {
    if (isa<ReturnInst>(end) && end.getNumOperands() != 0)
      return out_.add(spv::OpReturnValue, id_of(end.getOperand(0)));
    if (isa<ReturnInst, UnreachableInst>(end))
      return out_.add(isa<ReturnInst>(end) ? spv::OpReturn : spv::OpUnreachable, {});
    if (const BasicBlock *only = end.getParent()->getUniqueSuccessor())
      return out_.add(spv::OpBranch, id_of(only));
    if (!isa<BranchInst>(end))
      cannot_write(end);
    out_.add(spv::OpBranchConditional,
             {id_of(end.getOperand(0)), id_of(end.getSuccessor(0)), id_of(end.getSuccessor(1))});
  }

  void write_operation(const Instruction &operation) {
    const spv::Op opcode = opcode_for(operation);
    if (opcode == spv::OpNop)
      cannot_write(operation);
    SmallVector<word> operands;
    for (const Value *operand : operation.operands())
      operands.push_back(id_of(operand));
    const id result = define(operation, opcode, operands);
    if (isa<BinaryOperator>(operation) && isa<OverflowingBinaryOperator>(operation)) {
      if (operation.hasNoSignedWrap())
        out_.decorate(result, spv::DecorationNoSignedWrap);
      if (operation.hasNoUnsignedWrap())
        out_.decorate(result, spv::DecorationNoUnsignedWrap);
    }
  }

  void write(const Instruction &instruction) {
    if (instruction.isTerminator())
      write_terminator(instruction);
    else if (instruction.isAtomic())
      write_atomic(instruction);
    else if (isa<LoadInst, StoreInst>(instruction))
      write_access(instruction);
    else if (const auto *address = dyn_cast<GetElementPtrInst>(&instruction))
      write_address(*address);
    else if (const auto *phi = dyn_cast<PHINode>(&instruction))
      write_phi(*phi);
    else if (const auto *call = dyn_cast<CallBase>(&instruction))
      write_call(*call);
    else if (const auto *part = dyn_cast<ExtractValueInst>(&instruction))
      write_outcome(*part);
    else
      write_operation(instruction);
  }

  Function &kernel_;
  const DataLayout &layout_;
  const unsigned lanes_;
  binary out_;
  DenseMap<const Value *, id> ids_;
};

} // namespace

std::string write_module(Function &kernel, unsigned lanes) { return writer(kernel, lanes).run(); }

} // namespace falx::compiler::spirv
