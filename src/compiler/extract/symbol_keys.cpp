#include "extract/symbol_keys.hpp"

#include "extract/names.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace falx::compiler::extract {

void define_symbol_keys(Module &host) {
  LLVMContext &context = host.getContext();
  for (Function &function : host) {
    if (primitive_name(function) != "symbol_key")
      continue;
    function.dropAllReferences();
    Constant *key = ConstantInt::get(function.getReturnType(), xxh3_64bits(function.getName()) | 1);
    ReturnInst::Create(context, key, BasicBlock::Create(context, "", &function));
  }
}

} // namespace falx::compiler::extract
