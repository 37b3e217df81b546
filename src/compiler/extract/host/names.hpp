// Recognises Falx's own functions in host IR, and names kernels.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace llvm {
class Value;
}

namespace falx::compiler::extract {

/// How the SYCL name of a `__global__` function begins.
inline constexpr llvm::StringLiteral cuda_kernel_prefix = "falx::cu::kernel<&";

/// `name` if `function` is `falx::primitive::name`, or an instance of that template; otherwise empty.
llvm::StringRef primitive_name(const llvm::Value &function);
/// Likewise for `falx::primitive::math::name`.
llvm::StringRef math_primitive_name(const llvm::Value &function);
/// Whether `function` is a fence or one of the atomic primitives.
bool is_atomic_primitive(const llvm::Value &function);
/// Whether `function` is in the namespace `falx` or `sycl`.
bool is_falx_function(const llvm::Value &function);

/// For the `mangled` name of a member of a local class, the qualified name of the function that the class is
/// in, up to any template arguments. Otherwise empty.
std::string function_around(llvm::StringRef mangled);

/// The name of a kernel, from the `spelling` in its descriptor.
std::string kernel_name(llvm::StringRef spelling);

/// An identifier that resembles the name of a kernel. `hint` is the function that an unnamed kernel is in.
std::string kernel_symbol(llvm::StringRef name, llvm::StringRef hint);

} // namespace falx::compiler::extract
