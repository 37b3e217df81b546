// Gives `primitive::symbol_key<X>()` and each call of `primitive::call_key()` one value in host code and in
// kernels, which an address is not.
#pragma once

namespace llvm {
class Module;
}

namespace falx::compiler::extract {

void define_symbol_keys(llvm::Module &host);

} // namespace falx::compiler::extract
