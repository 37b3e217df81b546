// Writes a code object: a shared library for one architecture, which lld links from LLVM's object file.
#include "support/tool.hpp"
#include "targets/amdgpu/steps.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace falx::compiler::amdgpu {

void embed_bitcode(Module &module) {
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);
  Constant *bytes = ConstantDataArray::getString(module.getContext(), bitcode, /*AddNull=*/false);
  auto *holder = new GlobalVariable(module, bytes->getType(), /*isConstant=*/true,
                                    GlobalValue::InternalLinkage, bytes, "falx.bitcode");
  holder->setSection(".llvmbc");
  appendToCompilerUsed(module, holder);
}

std::string write_code_object(Module &module, TargetMachine &machine, StringRef linker) {
  SmallString<0> object;
  raw_svector_ostream stream(object);
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
  machine.addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile);
  passes.run(module);
  return run_tool(linker, {"-shared", "--no-undefined", "--threads=1"}, object, "o");
}

} // namespace falx::compiler::amdgpu
