// The back ends do best on one flat function, so a call is inlined unless its callee
//
//   - recurses, or may turn out to once its indirect calls are direct, or
//   - is large enough to repay a call, and its copies would be most of a kernel's code, or
//   - is large, or has any second copy, in a kernel so vast that LLVM would take minutes over one flat
//   function.
//
// The size is taken when the callee's own calls have been inlined and simplified. So in a tree of small
// functions every few levels become one helper, and the code grows no faster than the source.
#include "extract/isolate/inlining.hpp"

#include "extract/host/names.hpp"
#include "extract/isolate/dispatch.hpp"
#include "kernel/helpers.hpp"
#include "kernel/primitive.hpp"
#include "support/options.hpp"
#include "support/pipeline.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

// In instructions.
constexpr unsigned smallest_helper = 600, most_growth = 8000, smallest_suspect = 30;
/// The first is of code that nothing has simplified yet, which is some ten times as long.
constexpr unsigned vast_kernel = 400'000, largest_part_of_vast_kernel = 3000;
/// An assembler takes more than linear time in the number of calls that remain.
constexpr unsigned size_of_call = 70;

constexpr StringLiteral inlining = "cgscc(devirt<4>(inline<only-mandatory>,function(lower-expect,"
                                   "lower-constant-intrinsics,sroa,early-cse,simplifycfg)),function(visit))";

/// What would become of a function if all were inlined that can be.
struct prospect {
  double copies = 0; ///< The most that one root would hold.
  bool is_in_vast_kernel = false;
};

StringMap<prospect> find_prospects(Module &device) {
  StringMap<prospect> prospects;
  CallGraph graph(device);
  for (const Function &root : device) {
    if (root.isDeclaration() || root.hasLocalLinkage())
      continue;
    DenseMap<const Function *, double> copies;
    SmallVector<prospect *> reached;
    double size = 0;
    for (const CallGraphNode *node : ReversePostOrderTraversal<CallGraphNode *>(graph[&root])) {
      const Function *caller = node->getFunction();
      if (!caller || caller->isDeclaration())
        continue;
      const double own =
          caller != &root && caller->hasFnAttribute(Attribute::AlwaysInline) ? copies[caller] : 1;
      size += own * caller->getInstructionCount();
      if (caller != &root) {
        prospect &found = *reached.emplace_back(&prospects[caller->getName()]);
        found.copies = std::max(found.copies, own);
      }
      for (const CallGraphNode::CallRecord &call : *node)
        copies[call.second->getFunction()] += own;
    }
    for (prospect *each : reached)
      each->is_in_vast_kernel |= size > vast_kernel;
  }
  return prospects;
}

/// Whether the back ends must see `instruction` in the entry, or with the operands that a caller gives it.
bool belongs_in_entry(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (const std::optional<primitive> called = called_primitive(instruction))
    return is_collective(*called) || called == primitive::points_into ||
           called == primitive::architecture_at_least;
  return call && (call->isInlineAsm() || primitive_name(*call->getCalledOperand()) == "device_global");
}

bool calls_kept_function(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->hasFnAttribute(Attribute::NoInline) &&
         !callee->getName().starts_with(math_primitive_prefix);
}

/// The functions that the targets of indirect calls lead to.
StringSet<> reached_from_targets(Module &device, const StringSet<> &roots) {
  StringSet<> reached;
  for (Function &target : device)
    if (!target.isDeclaration() && !target.hasLocalLinkage() && !roots.contains(target.getName()) &&
        !reached.contains(target.getName()))
      for (const Function *function : helpers_of(target))
        reached.insert(function->getName());
  return reached;
}

/// A function like `trace`, which calls a virtual `shade` that calls `trace`, must not be copied into each
/// override: a GPU's lanes can meet in it only if there is one. It is judged again after dispatch.
void keep_if_suspect(Function &function) {
  if (function.getInstructionCount() >= smallest_suspect && any_of(instructions(function), needs_dispatch) &&
      none_of(instructions(function), belongs_in_entry))
    function.removeFnAttr(Attribute::AlwaysInline);
}

void keep_if_costly(Function &function, const prospect &flat) {
  const std::size_t size =
      function.getInstructionCount() + size_of_call * count_if(instructions(function), calls_kept_function);
  const bool is_costly = flat.is_in_vast_kernel ? flat.copies > 1 || size > largest_part_of_vast_kernel
                                                : size * (flat.copies - 1) > most_growth;
  if (size < smallest_helper || !is_costly || any_of(instructions(function), belongs_in_entry))
    return;
  function.removeFnAttr(Attribute::AlwaysInline);
  function.addFnAttr(Attribute::NoInline); // Or a back end's own inliner would begin the work again.
}

} // namespace

void inline_by_cost(Module &device, const StringSet<> &roots, StringSet<> &recursive) {
  run_passes(device, "globaldce");
  for (Function &function : device)
    if (!function.isDeclaration() && !function.hasFnAttribute(Attribute::NoInline))
      function.addFnAttr(Attribute::AlwaysInline);
  for (Function *function : recursive_functions(device)) {
    function->removeFnAttr(Attribute::AlwaysInline);
    recursive.insert(function->getName());
  }
  const StringMap<prospect> prospects =
      options::from_command_line().enabled("calls") ? find_prospects(device) : StringMap<prospect>();
  const StringSet<> behind_targets = options::from_command_line().enabled("recursion-loops")
                                         ? reached_from_targets(device, roots)
                                         : StringSet<>();
  run_passes(device, inlining, nullptr, [&](Function &function) {
    if (behind_targets.contains(function.getName()))
      keep_if_suspect(function);
    keep_if_costly(function, prospects.lookup(function.getName()));
  });
}

} // namespace falx::compiler::extract
