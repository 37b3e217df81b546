#include "extract/isolate/flatten.hpp"

#include "extract/host/names.hpp"
#include "extract/isolate/atomics.hpp"
#include "extract/isolate/calls.hpp"
#include "extract/isolate/closure_copies.hpp"
#include "extract/isolate/device_globals.hpp"
#include "extract/isolate/global_offset.hpp"
#include "extract/isolate/legality.hpp"
#include "extract/isolate/long_constants.hpp"
#include "extract/isolate/wide_conversions.hpp"
#include "kernel/c_library.hpp"
#include "kernel/helpers.hpp"
#include "kernel/literal.hpp"
#include "kernel/primitive.hpp"
#include "kernel/slots.hpp"
#include "support/copy.hpp"
#include "support/options.hpp"
#include "support/pipeline.hpp"
#include "support/scoped_option.hpp"
#include "support/step.hpp"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

// Short loops over dimensions or vector elements are unrolled, so that their arrays become registers.
constexpr StringLiteral simplification =
    "function(visit,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-unroll-full),sroa,"
    "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-unroll-full),sroa,sccp,gvn,dse,"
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
  bool helper_writes_anywhere = false;
  for (Instruction &instruction : instructions(entry)) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    const StringRef callee = call ? call->getCalledOperand()->getName() : "";
    if (!isa<StoreInst, MemIntrinsic>(instruction) && !callee.starts_with(math_primitive_prefix) &&
        !find_math_function(callee) && !helper_called_by(instruction))
      continue;
    for (const access &touch : accesses_of(instruction)) {
      if (touch.writes && may_point_to_closure(touch.address, entry))
        return true;
      helper_writes_anywhere |= touch.writes && isa<Function>(touch.address);
    }
  }
  return helper_writes_anywhere && PointerMayBeCaptured(entry.getArg(0), /*ReturnCaptures=*/false);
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

/// Whether `call` asks for something that only the entry can tell, and that depends on its operands alone.
bool asks_for_place(const CallBase &call) {
  using enum primitive;
  constexpr primitive places[] = {item_id,         item_count,  local_id,    local_size,
                                  group_id,        group_count, lane,        sub_group_id,
                                  sub_group_width, local_base,  local_static};
  return is_contained(places, called_primitive(call)) ||
         primitive_name(*call.getCalledOperand()) == "global_offset";
}

/// Asks along every axis where `helper` does not know the axis, so that each question is a constant one.
void ask_along_all_axes(Function &helper) {
  for (Instruction &instruction : make_early_inc_range(instructions(helper))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || !asks_for_place(*call) || call->arg_size() != 1 || isa<Constant>(call->getArgOperand(0)))
      continue;
    IRBuilder<> builder(call);
    Value *result = Constant::getNullValue(call->getType());
    for (unsigned axis = 0; axis < abi::axes; ++axis)
      result =
          builder.CreateSelect(builder.CreateICmpEQ(call->getArgOperand(0), builder.getInt32(axis)),
                               builder.CreateCall(call->getCalledFunction(), builder.getInt32(axis)), result);
    call->replaceAllUsesWith(result);
    call->eraseFromParent();
  }
}

/// Lets `helper` copy the structs that it takes by value. Not every back end can have a call do that.
void pass_structs_by_address(Function &helper) {
  for (Argument &parameter : helper.args()) {
    Type *type = parameter.getParamByValType();
    if (!type)
      continue;
    IRBuilder<> builder(&helper.getEntryBlock().front());
    AllocaInst *copy = builder.CreateAlloca(type);
    copy->setAlignment(std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
    parameter.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, copy->getAlign(), &parameter, std::nullopt,
                         helper.getDataLayout().getTypeAllocSize(type));
    AttributeMask of_copy;
    of_copy.addAttribute(Attribute::ByVal).addAttribute(Attribute::Alignment);
    parameter.removeAttrs(of_copy);
    for (User *user : helper.users()) {
      cast<CallInst>(user)->removeParamAttrs(parameter.getArgNo(), of_copy);
      cast<CallInst>(user)->setTailCall(false); // It now sees its caller's variables.
    }
  }
}

/// Finds out what each helper may touch, and fits its parameters to its calls.
void study_helpers(kernel &code) {
  const AttributeList of_entry = code.entry->getAttributes();
  SmallVector<Function *> math; // The back ends know these by their parameters.
  for (Function &function : *code.module)
    if (function.getName().starts_with(math_primitive_prefix))
      math.emplace_back(&function)->setLinkage(GlobalValue::ExternalLinkage);
  run_passes(*code.module, "ipsccp,deadargelim,cgscc(function-attrs,argpromotion),function(sroa)");
  for (Function *function : math)
    function->setLinkage(GlobalValue::InternalLinkage);
  code.entry->setAttributes(of_entry);
}

/// Gives the helpers the form that kernel/helpers.hpp describes.
void close_helpers(kernel &code) {
  for (Function *helper : helpers_of(*code.entry)) {
    helper->addFnAttr(helper_attribute);
    helper->removeFnAttr(Attribute::AlwaysInline);
    pass_structs_by_address(*helper);
    ask_along_all_axes(*helper);
    remove_device_global_calls(*helper);
    lower_atomic_primitives(*helper);
    let_barriers_see_everything(*helper);
  }
  hoist_requests(*code.module, asks_for_place);
  if (!options::from_command_line().check)
    study_helpers(code);
}

} // namespace

kernel isolate(Function &item, kernel_info info) {
  kernel code{std::move(info), copy_reachable(&item)};
  code.entry = code.module->getFunction(item.getName());
  code.entry->setName("falx_kernel");
  code.entry->removeFnAttr(Attribute::AlwaysInline);
  step("isolate", *code.module, [&] {
    mark_device_globals(*code.module);
    if (!helpers_of(*code.entry).empty())
      close_helpers(code);
    let_barriers_see_everything(*code.entry);
    describe_closure(code);
    lower_global_offsets(code);
    forward_closure_copies(*code.entry);
    settle_kind(code);
    settle_axes(code);
    remove_device_global_calls(*code.entry);
    lower_atomic_primitives(*code.entry);
  });
  const scoped_option early_loads = keep_loads_in_place();
  if (options::from_command_line().check)
    code.literal = copy_reachable(code.entry);
  step("simplify", *code.module, [&] {
    for (Function *function : functions_of(*code.entry))
      remove_marks(*function);
    run_passes(*code.module, simplification, nullptr, fold_long_constants);
    if (!options::from_command_line().pedantic)
      excuse_faults_before_stops(code);
    for (Function *function : functions_of(*code.entry))
      expand_wide_conversions(*function);
  });
  code.info.globals = device_globals_of(*code.module);
  code.info.slots = find_slots(*code.entry);
  return code;
}

} // namespace falx::compiler::extract
