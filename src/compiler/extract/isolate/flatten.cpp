#include "extract/isolate/flatten.hpp"

#include "extract/host/names.hpp"
#include "extract/isolate/atomics.hpp"
#include "extract/isolate/closure_copies.hpp"
#include "extract/isolate/global_offset.hpp"
#include "extract/isolate/wide_conversions.hpp"
#include "kernel/c_library.hpp"
#include "kernel/inline_ptx.hpp"
#include "kernel/literal.hpp"
#include "kernel/primitive.hpp"
#include "kernel/slots.hpp"
#include "support/copy.hpp"
#include "support/options.hpp"
#include "support/pipeline.hpp"
#include "support/scoped_option.hpp"
#include "support/step.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

// Short loops over dimensions or vector elements are unrolled, so that their arrays become registers.
constexpr StringLiteral inlining = "globaldce,cgscc(devirt<4>(inline<only-mandatory>,function(lower-expect,"
                                   "lower-constant-intrinsics,sroa,early-cse,simplifycfg)))";
constexpr StringLiteral simplification =
    "function(instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-unroll-full),sroa,early-cse<memssa>,"
    "instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-unroll-full),sroa,sccp,gvn,dse,"
    "instcombine<no-verify-fixpoint>,adce,simplifycfg),globaldce";

bool may_point_to_closure(const Value *pointer, const Function &entry) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  return is_contained(objects, entry.getArg(0));
}

/// Whether the kernel writes a `mutable` member, or may ask which memory the closure is in.
bool needs_private_closure(Function &entry) {
  for (const CallBase *question : calls_of(entry, primitive::points_into))
    if (may_point_to_closure(question->getArgOperand(1), entry))
      return true;
  for (Instruction &instruction : instructions(entry)) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    const StringRef callee = call ? call->getCalledOperand()->getName() : "";
    if (!isa<StoreInst, MemIntrinsic>(instruction) && !callee.starts_with(math_primitive_prefix) &&
        !find_math_function(callee))
      continue;
    for (const access &touch : accesses_of(instruction))
      if (touch.writes && may_point_to_closure(touch.address, entry))
        return true;
  }
  return false;
}

/// Says that the closure is constant. A kernel that needs it to be private gets a copy for each item.
void describe_closure(kernel &code) {
  Argument *closure = code.entry->getArg(0);
  const Align alignment(code.info.closure_alignment);
  IRBuilder<> builder(&code.entry->getEntryBlock().front());
  if (needs_private_closure(*code.entry)) {
    AllocaInst *copy = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), code.info.closure_size));
    copy->setAlignment(alignment);
    closure->replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, alignment, closure, alignment, code.info.closure_size);
  }
  AttrBuilder attributes(builder.getContext());
  attributes.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
  closure->addAttrs(attributes.addAlignmentAttr(alignment).addDereferenceableAttr(code.info.closure_size));
}

/// Leaves a kernel only the primitives of its kind: a range kernel is seen as groups of one item.
void settle_kind(kernel &code) {
  using enum primitive;
  const auto redefine = [&](primitive which, auto define) {
    replace_calls(*code.entry, which, [&](CallBase &call) {
      IRBuilder<> builder(&call);
      const auto read = [&](primitive other) {
        return builder.CreateZExt(builder.CreateCall(declare(*code.module, other), call.getArgOperand(0)),
                                  call.getType());
      };
      return define(builder, read);
    });
  };
  if (code.info.kind == abi::kernel_kind::nd_range) {
    redefine(item_id, [](auto &b, auto read) {
      return b.CreateAdd(b.CreateMul(read(group_id), read(local_size)), read(local_id));
    });
    redefine(item_count, [](auto &b, auto read) { return b.CreateMul(read(group_count), read(local_size)); });
    return;
  }
  redefine(local_id, [](auto &b, auto) { return b.getInt32(0); });
  redefine(local_size, [](auto &b, auto) { return b.getInt32(1); });
  if (code.info.kind == abi::kernel_kind::hierarchical) {
    if (!calls_of(*code.entry, item_id).empty()) // A stream, whose buffers are one for each work-group.
      keep_items_on_one_thread(*code.entry);
    redefine(item_id, [](auto &, auto read) { return read(group_id); });
    redefine(item_count, [](auto &, auto read) { return read(group_count); });
    return;
  }
  redefine(group_id, [](auto &, auto read) { return read(item_id); });
  redefine(group_count, [](auto &, auto read) { return read(item_count); });
}

/// Notes the variables that `primitive::device_global` is called on, which a kernel may therefore use.
void find_device_globals(kernel &code) {
  for (Instruction &instruction : make_early_inc_range(instructions(*code.entry))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || primitive_name(*call->getCalledOperand()) != "device_global")
      continue;
    SmallVector<const Value *> objects;
    getUnderlyingObjects(call->getArgOperand(0), objects, nullptr, /*MaxLookup=*/0);
    for (GlobalVariable &variable : code.module->globals())
      if (variable.isDeclaration() && is_contained(objects, &variable) &&
          !variable.hasAttribute(device_global_attribute)) {
        variable.addAttribute(device_global_attribute);
        code.info.globals.push_back(variable.getName().str());
      }
    call->replaceAllUsesWith(call->getArgOperand(0));
    call->eraseFromParent();
  }
}

/// Gives the primitives that take an axis a constant one, and fixes the axes that the kernel does not have.
void settle_axes(kernel &code) {
  using enum primitive;
  const unsigned axes = code.info.kind == abi::kernel_kind::single_task ? 0 : code.info.dimensions;
  for (const primitive which : {item_id, item_count, local_id, local_size, group_id, group_count}) {
    const bool is_size = which == item_count || which == local_size || which == group_count;
    replace_calls(*code.entry, which, [&](CallBase &call) -> Value * {
      IRBuilder<> builder(&call);
      Value *result = ConstantInt::get(call.getType(), is_size ? 1 : 0);
      for (unsigned axis = 0; axis < axes; ++axis) {
        Value *chosen = builder.CreateICmpEQ(call.getArgOperand(0), builder.getInt32(axis));
        Value *along = builder.CreateCall(call.getCalledFunction(), builder.getInt32(axis));
        result = builder.CreateSelect(chosen, along, result);
      }
      return result;
    });
  }
}

/// To LLVM, a `__restrict` parameter also promises that no call in its function touches its memory. Programs
/// mean no such thing of a barrier, and would lose the stores of the other items.
void let_barriers_see_everything(Function &entry) {
  for (Instruction &instruction : instructions(entry)) {
    const std::optional<primitive> called = called_primitive(instruction);
    if (instruction.isAtomic() || is_inline_ptx(instruction) || (called && is_collective(*called))) {
      instruction.setMetadata(LLVMContext::MD_noalias, nullptr);
      instruction.setMetadata(LLVMContext::MD_alias_scope, nullptr);
    }
  }
}

} // namespace

void inline_everything(Module &device) {
  if (options::from_command_line().check)
    tag_blind_reads(device);
  step("inline", device, [&] { run_passes(device, inlining); });
}

kernel isolate(Function &item, kernel_info info) {
  kernel code{std::move(info), copy_reachable(&item)};
  code.entry = code.module->getFunction(item.getName());
  code.entry->setName("falx_kernel");
  code.entry->removeFnAttr(Attribute::AlwaysInline);
  step("isolate", *code.module, [&] {
    describe_closure(code);
    lower_global_offsets(code);
    forward_closure_copies(*code.entry);
    settle_kind(code);
    settle_axes(code);
    find_device_globals(code);
    lower_atomic_primitives(*code.entry);
    let_barriers_see_everything(*code.entry);
  });
  const scoped_option early_loads = keep_loads_in_place();
  if (options::from_command_line().check)
    code.literal = copy_reachable(code.entry);
  step("simplify", *code.module, [&] {
    remove_marks(*code.entry);
    run_passes(*code.module, simplification);
    expand_wide_conversions(*code.entry);
  });
  erase_if(code.info.globals, [&](const std::string &name) { return !code.module->getNamedGlobal(name); });
  code.info.slots = find_slots(*code.entry);
  return code;
}

} // namespace falx::compiler::extract
