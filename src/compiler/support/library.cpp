#include "support/library.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace falx::compiler {

void link_library(Module &module, StringRef path) {
  SMDiagnostic problem;
  std::unique_ptr<Module> library = getLazyIRFileModule(path, problem, module.getContext());
  if (!library)
    reportFatalUsageError("cannot read the device library '" + path + "': " + problem.getMessage());
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  const auto internalise = [](Module &linked, const StringSet<> &names) {
    for (const auto &name : names) {
      auto *global = cast<GlobalObject>(linked.getNamedValue(name.getKey()));
      global->setLinkage(GlobalValue::InternalLinkage);
      global->setComdat(nullptr);
    }
  };
  if (Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded, internalise))
    reportFatalInternalError("cannot link the device library '" + path + "'");
}

} // namespace falx::compiler
