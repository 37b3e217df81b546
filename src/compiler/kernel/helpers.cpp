#include "kernel/helpers.hpp"

#include "kernel/primitive.hpp"
#include "support/copy.hpp"
#include "support/parameters.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <map>

using namespace llvm;

namespace falx::compiler {
namespace {

class request_hoister {
public:
  request_hoister(Module &module, function_ref<bool(const CallBase &)> is_request) {
    for (Function &function : module)
      if (function.hasLocalLinkage())
        for (Instruction &instruction : instructions(function))
          if (auto *call = dyn_cast<CallBase>(&instruction); call && is_request(*call))
            note(*call);
  }

  void run() {
    for (const auto &[function, needed] : needs_)
      add_parameters(*function, needed.getArrayRef());
    for (const auto &[call, request] : made_) {
      call->replaceAllUsesWith(value_of(request, *call));
      call->eraseFromParent();
    }
    for (const auto &[function, needed] : needs_) {
      for (User *user : make_early_inc_range(function->users()))
        add_arguments(*cast<CallInst>(user), needed.getArrayRef());
      function->eraseFromParent();
    }
    for (Instruction *model : models_)
      model->deleteValue();
  }

private:
  void note(CallBase &call) {
    const auto [known, is_new] = numbers_.try_emplace(
        std::vector<Value *>(call.value_op_begin(), call.value_op_end()), models_.size());
    if (is_new)
      models_.push_back(call.clone());
    made_.emplace_back(&call, known->second);
    for (SmallVector<Function *> work = {call.getFunction()}; !work.empty();)
      if (Function *function = work.pop_back_val();
          function->hasLocalLinkage() && needs_[function].insert(known->second))
        for (User *user : function->users())
          work.push_back(cast<CallInst>(user)->getFunction());
  }

  void add_parameters(Function &old, ArrayRef<unsigned> requests) {
    SmallVector<Type *> types;
    for (const unsigned request : requests)
      types.push_back(models_[request]->getType());
    Function *wider = with_more_parameters(old, types);
    wider->setMemoryEffects(MemoryEffects::unknown()); // What it reached by name, it now reaches by argument.
    for (auto [request, parameter] : zip(requests, drop_begin(wider->args(), old.arg_size())))
      parameters_[{wider, request}] = &parameter;
    wider_[&old] = wider;
  }

  Value *value_of(unsigned request, Instruction &place) const {
    Value *parameter = parameters_.lookup({place.getFunction(), request});
    return parameter ? parameter : IRBuilder<>(&place).Insert(models_[request]->clone());
  }

  void add_arguments(CallInst &old, ArrayRef<unsigned> requests) const {
    SmallVector<Value *> arguments(old.args());
    for (const unsigned request : requests)
      arguments.push_back(value_of(request, old));
    CallInst *wider = IRBuilder<>(&old).CreateCall(wider_.at(old.getCalledFunction()), arguments);
    wider->setCallingConv(old.getCallingConv());
    wider->setAttributes(old.getAttributes());
    wider->removeFnAttr(Attribute::Memory);
    old.replaceAllUsesWith(wider);
    old.eraseFromParent();
  }

  std::map<std::vector<Value *>, unsigned> numbers_; ///< Of the distinct requests, by their operands.
  SmallVector<Instruction *> models_;                ///< One copy of each, outside any function.
  SmallVector<std::pair<CallBase *, unsigned>> made_;
  MapVector<Function *, SmallSetVector<unsigned, 4>> needs_;
  DenseMap<const Function *, Function *> wider_;
  DenseMap<std::pair<const Function *, unsigned>, Value *> parameters_;
};

} // namespace

Function *helper_called_by(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->hasFnAttribute(helper_attribute) ? callee : nullptr;
}

bool calls_helpers(const Function &entry) { return any_of(instructions(entry), helper_called_by); }

SmallVector<Function *> functions_of(Function &entry) {
  SetVector<Function *> reached;
  reached.insert(&entry);
  for (std::size_t next = 0; next < reached.size(); ++next)
    for (const Instruction &instruction : instructions(*reached[next])) {
      const auto *call = dyn_cast<CallBase>(&instruction);
      Function *callee = call ? call->getCalledFunction() : nullptr;
      if (callee && !callee->isDeclaration() && !callee->getName().starts_with(math_primitive_prefix))
        reached.insert(callee);
    }
  return {reached.begin(), reached.end()};
}

SmallVector<Function *> helpers_of(Function &entry) { return to_vector(drop_begin(functions_of(entry))); }

Instruction *find_instruction(ArrayRef<Function *> functions, function_ref<bool(Instruction &)> wanted) {
  for (Function *function : functions)
    for (Instruction &instruction : instructions(*function))
      if (wanted(instruction))
        return &instruction;
  return nullptr;
}

bool helpers_cooperate(Function &entry) {
  return find_instruction(helpers_of(entry), [](Instruction &each) {
    const std::optional<primitive> called = called_primitive(each);
    return called && is_collective(*called);
  });
}

SmallVector<cycle> cycles_of(Module &module) {
  SmallVector<cycle> cycles;
  const CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component)
    if (component.hasCycle())
      cycles.push_back(
          map_to_vector(*component, [](const CallGraphNode *node) { return node->getFunction(); }));
  return cycles;
}

SmallVector<Function *> recursive_functions(Module &module) {
  SmallVector<Function *> found;
  for (const cycle &members : cycles_of(module))
    append_range(found, members);
  return found;
}

void gather_variables(Function &function) {
  BasicBlock &first = function.getEntryBlock();
  Instruction &start = *first.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &instruction : make_early_inc_range(make_range(start.getIterator(), first.end())))
    if (const auto *variable = dyn_cast<AllocaInst>(&instruction); variable && variable->isStaticAlloca())
      instruction.moveBefore(start.getIterator());
}

Instruction &start_after_variables(Function &function) {
  gather_variables(function);
  return *function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

void hoist_requests(Module &module, function_ref<bool(const CallBase &)> is_request) {
  request_hoister(module, is_request).run();
}

std::unique_ptr<Module> detach_helpers(kernel &code, const Twine &prefix) {
  const SmallVector<Function *> helpers = helpers_of(*code.entry);
  if (helpers.empty())
    return nullptr;
  for (GlobalObject &global : code.module->global_objects())
    if (global.hasLocalLinkage() && !global.getName().starts_with(math_primitive_prefix))
      global.setName(prefix + global.getName());

  std::unique_ptr<Module> shared = copy_reachable(helpers);
  // A constant must have one address, whichever function names it.
  for (GlobalVariable &constant : shared->globals())
    if (constant.hasInitializer()) {
      GlobalVariable *original = code.module->getNamedGlobal(constant.getName());
      original->setInitializer(nullptr);
      original->setLinkage(GlobalValue::ExternalLinkage);
      constant.setLinkage(GlobalValue::ExternalLinkage);
    }
  for (Function *helper : helpers)
    helper->deleteBody();
  return shared;
}

std::vector<std::string> external_definitions(const Module &module) {
  std::vector<std::string> names;
  for (const GlobalObject &global : module.global_objects())
    if (!global.isDeclaration() && !global.hasLocalLinkage())
      names.push_back(global.getName().str());
  return names;
}

} // namespace falx::compiler
