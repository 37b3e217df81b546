#include "extract/host/annotations.hpp"

#include "kernel/cuda_marks.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

// The fields of an element of llvm.global.annotations.
constexpr unsigned subject_field = 0, text_field = 1, arguments_field = 4;

bool take(const Constant &entry, annotations &taken) {
  StringRef text;
  if (!getConstantStringInfo(entry.getOperand(text_field), text))
    return false;
  if (auto *variable = dyn_cast<GlobalVariable>(entry.getOperand(subject_field));
      variable && (text == device_annotation || text == relocatable_annotation)) {
    taken.device_variables.emplace_back(variable, text == relocatable_annotation);
    return true;
  }
  auto *function = dyn_cast<Function>(entry.getOperand(subject_field));
  if (!function)
    return false;
  if (text == "falx.external")
    taken.external.insert(function);
  if (text == "falx.uncontracted")
    taken.uncontracted.insert(function->getName());
  if (text == "falx.retyping")
    taken.retyping.insert(function);
  if (text == "falx.attribute") {
    const Constant *arguments = cast<GlobalVariable>(entry.getOperand(arguments_field))->getInitializer();
    attribute_words &words = taken.attributes[function].emplace_back();
    for (unsigned index = 0; const Constant *argument = arguments->getAggregateElement(index); ++index)
      words.push_back(cast<ConstantInt>(argument)->getLimitedValue(UINT32_MAX));
  }
  return text.starts_with("falx.");
}

} // namespace

annotations take_annotations(Module &host) {
  annotations taken;
  GlobalVariable *list = host.getNamedGlobal("llvm.global.annotations");
  if (!list)
    return taken;
  SmallVector<Constant *> others;
  for (Value *entry : list->getInitializer()->operands())
    if (!take(*cast<Constant>(entry), taken))
      others.push_back(cast<Constant>(entry));

  if (!others.empty()) {
    auto *type = ArrayType::get(others.front()->getType(), others.size());
    auto *shorter =
        new GlobalVariable(host, type, false, list->getLinkage(), ConstantArray::get(type, others));
    shorter->setSection(list->getSection());
    shorter->takeName(list);
  }
  list->eraseFromParent();
  return taken;
}

} // namespace falx::compiler::extract
