#include "support/parameters.hpp"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace falx::compiler {

Function *with_more_parameters(Function &old, ArrayRef<Type *> more) {
  SmallVector<Type *> types(old.getFunctionType()->params());
  append_range(types, more);
  Function *wider = Function::Create(FunctionType::get(old.getReturnType(), types, /*isVarArg=*/false),
                                     old.getLinkage(), "", old.getParent());
  wider->copyAttributesFrom(&old);
  wider->setComdat(old.getComdat());
  wider->copyMetadata(&old, 0);
  wider->takeName(&old);
  wider->splice(wider->end(), &old);
  for (auto [from, to] : zip(old.args(), wider->args()))
    from.replaceAllUsesWith(&to);
  return wider;
}

} // namespace falx::compiler
