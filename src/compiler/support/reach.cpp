#include "support/reach.hpp"

#include "support/copy.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>

using namespace llvm;

namespace falx::compiler {

SetVector<GlobalValue *> reachable_globals(ArrayRef<GlobalValue *> roots,
                                           function_ref<bool(const GlobalValue &)> is_leaf) {
  SetVector<GlobalValue *> reached(roots.begin(), roots.end());
  const auto add = [&](GlobalValue &global) { reached.insert(&global); };
  for (std::size_t next = 0; next < reached.size(); ++next) {
    GlobalValue &global = *reached[next];
    if (is_leaf && is_leaf(global))
      continue;
    for (Value *operand : global.operands()) // An initialiser, an aliasee or a personality.
      if (auto *constant = dyn_cast_or_null<Constant>(operand))
        for_each_global(*constant, add);
    if (auto *function = dyn_cast<Function>(&global))
      for (Instruction &instruction : instructions(*function))
        for_each_global(instruction, add);
  }
  return reached;
}

function_set reached_from(ArrayRef<Function *> roots) {
  function_set reached(roots.begin(), roots.end());
  for (std::size_t next = 0; next < reached.size(); ++next)
    for (Instruction &instruction : instructions(*reached[next]))
      for (Value *operand : instruction.operands())
        if (auto *function = dyn_cast<Function>(operand))
          reached.insert(function);
  return reached;
}

function_set callers_among(const function_set &among, function_ref<bool(Function &)> is_seed) {
  function_set callers;
  callers.insert_range(make_filter_range(among, [&](Function *function) { return is_seed(*function); }));
  for (std::size_t next = 0; next < callers.size(); ++next)
    for (User *user : callers[next]->users())
      if (auto *call = dyn_cast<CallBase>(user); call && among.contains(call->getFunction()))
        callers.insert(call->getFunction());
  return callers;
}

} // namespace falx::compiler
