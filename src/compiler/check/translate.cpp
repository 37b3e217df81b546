// Turns a kernel into an `abi::checked_entry`, which runs one work-item on the checking device.
//
//   %x = call i32 @falx.local_id(i32 0)        becomes a load from the `abi::checked_item`;
//   call void @falx.barrier()                  becomes @falx_check_collective(barrier, ..., @site).
#include "check/calls.hpp"
#include "check/check.hpp"
#include "kernel/c_library.hpp"
#include "kernel/helpers.hpp"
#include "kernel/inline_ptx.hpp"
#include "kernel/literal.hpp"
#include "kernel/primitive.hpp"
#include "kernel/stops.hpp"
#include "kernel/x86_extensions.hpp"
#include "support/copy.hpp"
#include "support/diagnostic.hpp"
#include "support/parameters.hpp"
#include "support/pipeline.hpp"
#include "support/step.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::check {
namespace {

using abi::checked_item;
using abi::collective;

/// Moves the body into a function that also takes the item.
Function *add_item_parameter(Function &entry, StringRef name) {
  Function *widened = with_more_parameters(entry, entry.getArg(0)->getType());
  entry.eraseFromParent();
  widened->setName(name);
  widened->addFnAttr("frame-pointer", "all");
  probe_stack(*widened);
  return widened;
}

void lower_places(Function &entry) {
  static constexpr std::pair<primitive, std::size_t> fields[] = {
      {primitive::item_id, offsetof(checked_item, index)},
      {primitive::group_id, offsetof(checked_item, index)},
      {primitive::item_count, offsetof(checked_item, count)},
      {primitive::group_count, offsetof(checked_item, count)},
      {primitive::local_id, offsetof(checked_item, local_id)},
      {primitive::local_size, offsetof(checked_item, local_size)},
      {primitive::lane, offsetof(checked_item, lane)},
      {primitive::sub_group_id, offsetof(checked_item, sub_group_id)},
      {primitive::sub_group_width, offsetof(checked_item, sub_group_width)},
      {primitive::local_base, offsetof(checked_item, local_base)},
  };
  for (const auto &[which, offset] : fields)
    replace_calls(entry, which, [&](CallBase &call) {
      IRBuilder<> builder(&call);
      Value *field = builder.CreatePtrAdd(entry.getArg(1), builder.getInt64(offset));
      if (!call.arg_empty())
        field = builder.CreateGEP(call.getType(), field, call.getArgOperand(0));
      LoadInst *load = builder.CreateLoad(call.getType(), field);
      load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(entry.getContext(), {}));
      return load;
    });
}

void lower_collectives(Function &entry) {
  constexpr unsigned none = ~0U;
  /// Which arguments of the primitive are those of `falx_check_collective`.
  static constexpr struct {
    primitive which;
    collective what;
    unsigned how, value, operand;
  } rules[] = {
      {primitive::barrier, collective::barrier, none, none, none},
      {primitive::mark_uniform, collective::same_in_group, none, 1, none},
      {primitive::sub_group_barrier, collective::sub_group_barrier, none, none, none},
      {primitive::shuffle, collective::shuffle, 0, 1, 2},
      {primitive::ballot, collective::ballot, none, 0, none},
      {primitive::sub_group_reduce, collective::reduce, 0, 1, none},
      {primitive::barrier_among, collective::barrier_among, 0, none, none},
      {primitive::shuffle_among, collective::shuffle_among, 0, 1, 2},
      {primitive::ballot_among, collective::ballot_among, 0, 1, none},
  };
  replace_calls(entry, primitive::present_lanes, [&](CallBase &call) {
    IRBuilder<> builder(&call); // Items take turns, so each is alone.
    return builder.CreateShl(builder.getInt32(1),
                             builder.CreateCall(declare(*entry.getParent(), primitive::lane)));
  });
  site_table sites(*entry.getParent());
  for (const auto &rule : rules)
    replace_calls(entry, rule.which, [&](CallBase &call) {
      IRBuilder<> builder(&call);
      const auto argument = [&](unsigned index, unsigned bits) {
        // Padding that a shuffle carries along is undefined, which would make the whole call so.
        return index == none ? builder.getIntN(bits, 0)
                             : builder.CreateZExt(builder.CreateFreeze(call.getArgOperand(index)),
                                                  builder.getIntNTy(bits));
      };
      collective what = rule.what;
      if (what == collective::same_in_group && abi::scope(constant_operand(call, 0)) == abi::scope::sub_group)
        what = collective::same_in_sub_group;
      Value *result =
          call_checker(builder, "collective", builder.getInt64Ty(),
                       {builder.getInt32(std::uint32_t(what)), argument(rule.how, 32),
                        argument(rule.value, 64), argument(rule.operand, 32), sites.distinct(call)});
      return call.getType()->isVoidTy() ? nullptr : builder.CreateTrunc(result, call.getType());
    });
}

void lower_memory(Function &entry) {
  replace_calls(entry, primitive::local_static, [](CallBase &call) {
    IRBuilder<> builder(&call);
    CallInst *start =
        call_checker(builder, "local_static", call.getType(), SmallVector<Value *>(call.args()));
    start->setDoesNotAccessMemory(); // Within a launch it is a function of its arguments.
    return start;
  });
  replace_calls(entry, primitive::points_into, [](CallBase &call) {
    IRBuilder<> builder(&call);
    return builder.CreateICmpEQ(call.getArgOperand(0), call_checker(builder, "space_of", builder.getInt32Ty(),
                                                                    call.getArgOperand(1)));
  });
  for (Instruction &instruction : make_early_inc_range(instructions(entry)))
    if (const auto *fence = dyn_cast<FenceInst>(&instruction)) {
      IRBuilder<> builder(&instruction);
      if (fence->getSyncScopeID() != SyncScope::SingleThread)
        call_checker(builder, "fence", builder.getVoidTy(), builder.getInt32(flags_of(fence->getOrdering())));
      instruction.eraseFromParent();
    } else if (instruction.isAtomic()) {
      setAtomicSyncScopeID(&instruction, SyncScope::System); // The host has no other.
    }
}

/// The heap must be the checker's, so that it knows the objects.
void lower_library_calls(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call)
      continue;
    IRBuilder<> builder(call);
    if (is_stop(*call)) {
      call_checker(builder, "stop", builder.getVoidTy(), builder.CreateGlobalString(message_of(*call)));
    } else if (const auto what = heap_function_named(call->getCalledOperand()->getName());
               what && call->getCalledFunction()->isDeclaration()) {
      call->replaceAllUsesWith(call_checker(builder, what == heap_function::release ? "free" : "allocate",
                                            call->getType(), call->getArgOperand(0)));
      call->eraseFromParent();
    }
  }
}

} // namespace

translation translate(const kernel &code) {
  if (const Instruction *place = find_x86_extension(*code.entry, x86_level::baseline)) {
    diagnose(DS_Warning, code.info.name, *place, "uses an extension of x86, so it is not checked");
    return {{}, "portable code, as it uses an extension of x86"};
  }
  kernel checked{code.info, copy_reachable(code.literal->getFunction(code.entry->getName()))};
  checked.entry = checked.module->getFunction(code.entry->getName());
  inline_math_primitives(checked);
  const SmallVector<Function *> functions = functions_of(*checked.entry);
  step("instrument", *checked.module, [&] {
    for (Function *function : functions) {
      settle_place(*function, {});
      replace_calls(*function, primitive::read_only, [](CallBase &call) { return call.getArgOperand(0); });
      trap_at_inline_ptx(*function);
      instrument_accesses(*function);
    }
  });
  step("lower", *checked.module, [&] {
    for (Function *function : functions) {
      lower_collectives(*function);
      remove_marks(*function);
      lower_memory(*function);
      lower_library_calls(*function);
      probe_stack(*function);
    }
    StripDebugInfo(*checked.module);
    lower_places(*add_item_parameter(*checked.entry, code.info.symbol));
  });
  step("optimise", *checked.module, [&] { run_passes(*checked.module, "default<O2>"); });

  translation result{{}, "checked"};
  variant &only = result.variants.emplace_back();
  only.layout.runs_on = abi::target::checker;
  only.symbol = code.info.symbol;
  only.native = std::move(checked.module);
  return result;
}

} // namespace falx::compiler::check
