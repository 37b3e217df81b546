// Gives `primitive::symbol_key<X>()` one value in host code and in kernels, which the address of X is not.
#pragma once

namespace llvm {
class Module;
}

namespace falx::compiler::extract {

void define_symbol_keys(llvm::Module &host);

} // namespace falx::compiler::extract
