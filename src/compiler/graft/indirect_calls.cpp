#include "graft/indirect_calls.hpp"

#include "extract/host/call_targets.hpp"
#include "graft/transplant.hpp"
#include "kernel/cuda_marks.hpp"
#include "support/reach.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::graft {
namespace {

/// Each parse numbers its own lambdas, so a name with one in it may mean something else to the host.
bool has_stable_name(const GlobalValue &global) {
  const std::string name = demangle(global.getName());
  return !StringRef(name).contains("'lambda") && !StringRef(name).contains("$_");
}

SetVector<FunctionType *> types_of_indirect_calls(ArrayRef<GlobalValue *> roots) {
  SetVector<FunctionType *> types;
  for (GlobalValue *global : reachable_globals(roots))
    if (auto *function = dyn_cast<Function>(global))
      for (const Instruction &instruction : instructions(*function))
        if (const auto *call = dyn_cast<CallBase>(&instruction); call && call->isIndirectCall())
          types.insert(call->getFunctionType());
  return types;
}

/// Leaves `function` its direct calls and its annotations, and gives its address to a declaration.
void give_up_address(Function &function, const SmallPtrSetImpl<const User *> &annotations) {
  Function *declared =
      Function::Create(function.getFunctionType(), GlobalValue::ExternalLinkage, "", function.getParent());
  declared->takeName(&function);
  function.setName(declared->getName() + ".target");
  function.replaceUsesWithIf(declared, [&](const Use &use) {
    const auto *call = dyn_cast<CallBase>(use.getUser());
    return call ? !call->isCallee(&use) : !annotations.contains(use.getUser());
  });
}

} // namespace

bool is_called_alike(const Function &first, const Function &second) {
  return first.getFunctionType() == second.getFunctionType() &&
         all_of(zip(first.args(), second.args()), [](const auto &pair) {
           return std::get<0>(pair).hasByValAttr() == std::get<1>(pair).hasByValAttr();
         });
}

MapVector<Function *, Function *> adopt_host_addresses(Module &device, ArrayRef<GlobalValue *> roots,
                                                       Module &host) {
  MapVector<Function *, Function *> twins;
  for (Function *function : extract::call_targets(device).functions(/*with_overrides=*/true))
    if (Function *twin = host.getFunction(function->getName());
        twin && !twin->isDeclaration() && !function->isDeclaration() && !function->isVarArg() &&
        is_called_alike(*twin, *function) && has_stable_name(*twin))
      twins[twin] = function;

  SmallPtrSet<const User *, 16> annotations;
  for (const annotation &each : annotations_in(device)) {
    annotations.insert(each.entry);
    if (each.text == kernel_annotation) // No kernel calls a `__global__` function by its address.
      twins.erase(host.getFunction(each.subject->getName()));
  }
  for (Function *function : make_second_range(twins))
    give_up_address(*function, annotations);
  for (GlobalVariable &table : device.globals())
    if (const GlobalVariable *twin =
            extract::is_vtable(table) ? host.getNamedGlobal(table.getName()) : nullptr;
        twin && twin->getValueType() == table.getValueType() && has_stable_name(table)) {
      table.setInitializer(nullptr);
      table.setLinkage(GlobalValue::ExternalLinkage);
      table.setComdat(nullptr);
    }

  // A target may make indirect calls of its own.
  MapVector<Function *, Function *> called;
  for (SmallVector<GlobalValue *> added(roots); !added.empty();) {
    const SetVector<FunctionType *> types = types_of_indirect_calls(added);
    added.clear();
    for (const auto &[twin, function] : twins)
      if (types.contains(twin->getFunctionType()) && called.insert({twin, function}).second)
        added.push_back(function);
  }
  return called;
}

} // namespace falx::compiler::graft
