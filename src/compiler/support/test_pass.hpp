// Gives one step of the compiler a name for `opt -passes=`, so that IR tests can run it alone.
#pragma once

#include <llvm/ADT/StringMap.h>

namespace llvm {
class Module;
}

namespace falx::compiler {

/// Define one at namespace scope. In `-passes='falx-name<text>'`, `text` is the step's parameter.
struct test_pass {
  using step = void (*)(llvm::Module &module, llvm::StringRef parameter);

  test_pass(llvm::StringRef name, step run) { all()[name] = run; }

  static llvm::StringMap<step> &all() {
    static llvm::StringMap<step> steps;
    return steps;
  }
};

} // namespace falx::compiler
