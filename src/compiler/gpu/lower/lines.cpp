// Gives GPU code source lines, for profilers and compute-sanitizer.
//
// Each instruction gets the user's line nearest to it, and no record of inlining: an accessor's `operator[]`
// is then the line that indexes it. The metadata is new, because the host's describes the whole program.
#include "gpu/lower/steps.hpp"
#include "support/diagnostic.hpp"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

/// The assembler's strings cannot hold a double quote, even an escaped one.
DIFile *quotable(DIBuilder &builder, StringRef given_name, StringRef given_folder) {
  std::string name = given_name.str(), folder = given_folder.str();
  std::ranges::replace(name, '"', '\'');
  std::ranges::replace(folder, '"', '\'');
  return builder.createFile(name, folder);
}

} // namespace

void keep_only_user_lines(Module &module) {
  if (NamedMDNode *units = module.getNamedMetadata("llvm.dbg.cu"))
    units->eraseFromParent();
  module.setModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  DIBuilder builder(module);
  DICompileUnit *unit = builder.createCompileUnit(
      dwarf::DW_LANG_C_plus_plus_14, quotable(builder, module.getName(), ""), "Falx",
      /*isOptimized=*/true, "", 0, "", DICompileUnit::DebugDirectivesOnly);
  for (Function &function : module) {
    if (!function.getSubprogram())
      continue;
    SmallVector<std::pair<Instruction *, const DILocation *>> places;
    for (Instruction &instruction : instructions(function))
      places.emplace_back(&instruction, users_line(instruction));
    stripDebugInfo(function);

    DISubprogram *scope =
        builder.createFunction(unit, function.getName(), "", unit->getFile(), 0,
                               builder.createSubroutineType(builder.getOrCreateTypeArray({})), 0,
                               DINode::FlagZero, DISubprogram::SPFlagDefinition);
    function.setSubprogram(scope);
    for (const auto &[instruction, place] : places)
      instruction->setDebugLoc(
          place ? DILocation::get(module.getContext(), place->getLine(), place->getColumn(),
                                  builder.createLexicalBlockFile(
                                      scope, quotable(builder, place->getFilename(), place->getDirectory())))
                : DILocation::get(module.getContext(), 0, 0, scope));
  }
  builder.finalize();
}

} // namespace falx::compiler::gpu
