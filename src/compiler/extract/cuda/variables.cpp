// A `__shared__` variable becomes local memory, and a `__device__` variable becomes a `device_global`.
//
//   load @tile     ->   load (call falx_cuda_shared(size, alignment, key))
//
// A `__managed__` variable becomes memory that the host and the devices share, which each finds by a pointer.
//
// The functions that the new code calls are in falx/cuda/names/language.hpp.
#include "extract/cuda/steps.hpp"
#include "kernel/cuda_marks.hpp"
#include "kernel/kernel.hpp"
#include "support/copy.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

constexpr int before_users_constructors = 101;

/// CUDA runs no constructor on a `__shared__` variable, so the guard of a local one says that it has run.
void skip_constructor(GlobalVariable &variable) {
  const StringRef name = variable.getName().split('.').first.drop_front(2);
  GlobalVariable *guard = variable.getParent()->getNamedGlobal(("_ZGV" + name).str());
  SmallSetVector<Function *, 2> changed;
  for (User *user : guard ? to_vector(guard->users()) : SmallVector<User *>())
    if (auto *load = dyn_cast<LoadInst>(user)) {
      changed.insert(load->getFunction());
      load->replaceAllUsesWith(ConstantInt::get(load->getType(), 1));
      load->eraseFromParent();
    }
  for (Function *function : changed) {
    for (BasicBlock &block : *function)
      SimplifyInstructionsInBlock(&block);
    removeUnreachableBlocks(*function);
  }
}

/// Gives each function that uses the variable its address from `find`.
void redirect(GlobalVariable &variable, function_ref<Value *(IRBuilder<> &)> find) {
  convertUsersOfConstantsToInstructions(&variable);
  DenseMap<Function *, Value *> addresses;
  for (Use &use : make_early_inc_range(variable.uses())) {
    const auto *user = dyn_cast<Instruction>(use.getUser());
    Function *function = user ? const_cast<Function *>(user->getFunction()) : nullptr;
    if (!function)
      continue;
    Value *&address = addresses[function];
    if (!address) {
      IRBuilder<> builder(&*function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      if (DISubprogram *scope = function->getSubprogram())
        builder.SetCurrentDebugLocation(DILocation::get(function->getContext(), scope->getLine(), 0, scope));
      address = find(builder);
    }
    use.set(address);
  }
}

void find_by_call(GlobalVariable &variable, StringRef finder, ArrayRef<std::uint64_t> numbers) {
  redirect(variable, [&](IRBuilder<> &builder) -> Value * {
    // The constructor of a variable outside any function runs on the host, in the host's copy.
    if (builder.GetInsertBlock()->getParent()->getName().starts_with("__cxx_global_"))
      return &variable;
    SmallVector<Value *> arguments;
    for (const std::uint64_t number : numbers)
      arguments.push_back(builder.getInt64(number));
    return builder.CreateCall(variable.getParent()->getFunction(finder), arguments);
  });
}

/// The same in every unit that has the variable.
std::uint64_t key_of(const GlobalVariable &variable) {
  const std::string unit = variable.hasLocalLinkage() ? variable.getParent()->getSourceFileName() : "";
  return xxh3_64bits(unit + variable.getName().str());
}

/// A builder for code that runs when the unit is loaded.
IRBuilder<> at_load(Module &host) {
  Function *setup = createSanitizerCtor(host, "falx.cuda.setup");
  appendToGlobalCtors(host, setup, before_users_constructors);
  return IRBuilder<>(setup->getEntryBlock().getTerminator());
}

/// A GPU's copy would start with the host's address. Those of functions and virtual tables are looked up
/// there.
void refuse_addresses_in(GlobalVariable &variable) {
  const auto is_data = [](const GlobalValue &each) {
    return isa<GlobalVariable>(each) && !each.getName().starts_with("_ZT");
  };
  bool holds_address = false;
  for_each_global(*variable.getInitializer(),
                  [&](const GlobalValue &each) { holds_address |= is_data(each); });
  if (holds_address)
    variable.getContext().emitError(
        "the device variable '" + demangle(variable.getName()) +
        "' starts with the address of a variable or a string, which Falx cannot give a "
        "GPU; set it in a kernel, or from cudaGetSymbolAddress");
}

/// Tells the runtime of a variable, so that it can give it its first value again at a reset.
void announce(IRBuilder<> &builder, StringRef function, GlobalVariable &known_by, GlobalVariable &variable) {
  Module &host = *variable.getParent();
  Constant *first = variable.getInitializer();
  Constant *kept = first->isNullValue()
                       ? static_cast<Constant *>(ConstantPointerNull::get(builder.getPtrTy()))
                       : new GlobalVariable(host, first->getType(), /*isConstant=*/true,
                                            GlobalValue::PrivateLinkage, first);
  builder.CreateCall(
      host.getOrInsertFunction(function, builder.getVoidTy(), builder.getPtrTy(), builder.getInt64Ty(),
                               builder.getPtrTy()),
      {&known_by, builder.getInt64(host.getDataLayout().getTypeAllocSize(first->getType())), kept});
}

} // namespace

void lower_shared_variables(Module &host) {
  constexpr std::uint64_t usual_alignment = 16;
  for (GlobalVariable &variable : host.globals()) {
    if (!variable.getSection().starts_with(shared_section))
      continue;
    const std::uint64_t alignment = variable.getAlign().valueOrOne().value();
    if (variable.getSection() == shared_section) {
      skip_constructor(variable);
      const std::uint64_t size = host.getDataLayout().getTypeAllocSize(variable.getValueType());
      // Programs read shared arrays through wider types, and get away with it under nvcc.
      find_by_call(
          variable, "falx_cuda_shared",
          {size, std::max(alignment, std::min(PowerOf2Ceil(size), usual_alignment)), key_of(variable)});
    } else {
      find_by_call(variable, "falx_cuda_dynamic_shared", alignment);
      if (alignment > usual_alignment) {
        IRBuilder<> builder = at_load(host);
        builder.CreateCall(
            host.getOrInsertFunction("falx_cuda_pad_shared", builder.getVoidTy(), builder.getInt64Ty()),
            builder.getInt64(alignment - usual_alignment));
      }
    }
    variable.setSection("");
  }
}

void lower_managed_variables(Module &host) {
  for (GlobalVariable &variable : host.globals()) {
    if (variable.getSection() != managed_section)
      continue;
    PointerType *pointer = variable.getType();
    auto *address = new GlobalVariable(host, pointer, /*isConstant=*/false, variable.getLinkage(),
                                       variable.isDeclaration() ? nullptr : ConstantPointerNull::get(pointer),
                                       variable.getName() + "_address");
    address->addAttribute(device_global_attribute);
    redirect(variable, [&](IRBuilder<> &builder) { return builder.CreateLoad(pointer, address); });
    variable.removeDeadConstantUsers();
    if (!variable.use_empty())
      host.getContext().emitError("the address of the managed variable '" + demangle(variable.getName()) +
                                  "' is no constant; take it in a function");
    if (variable.isDeclaration())
      continue;
    refuse_addresses_in(variable);
    IRBuilder<> builder = at_load(host);
    announce(builder, "falx_cuda_add_managed", *address, variable);
  }
}

void share_device_variables(const annotations &annotated, ArrayRef<GlobalValue *> device_code) {
  SetVector<GlobalVariable *> variables;
  for (const auto [variable, is_relocatable] : annotated.device_variables) {
    if (variable->isConstant() || variable->isDeclaration() || variable->getSection() == managed_section)
      continue;
    refuse_addresses_in(*variable);
    variables.insert(variable);
    if (!is_relocatable && variable->hasExternalLinkage()) // As under nvcc, each unit has its own.
      variable->setLinkage(GlobalValue::InternalLinkage);
  }
  // A device function's static variables need no qualifier, and another unit's have lost theirs.
  for (GlobalValue *global : device_code)
    if (auto *variable = dyn_cast<GlobalVariable>(global);
        variable && !variable->isConstant() && !variable->isThreadLocal()) {
      const StringRef name = variable->getName();
      if (variable->isDeclaration() && !annotated.external.empty())
        variable->addAttribute(device_global_attribute);
      else if (name.starts_with("_ZZ") && !name.starts_with("_ZZN4falx") && !variable->isDeclaration())
        variables.insert(variable);
    }
  if (variables.empty())
    return;
  IRBuilder<> builder = at_load(*variables.front()->getParent());
  for (GlobalVariable *variable : variables) {
    variable->addAttribute(device_global_attribute);
    announce(builder, "falx_cuda_add_variable", *variable, *variable);
  }
}

} // namespace falx::compiler::extract
