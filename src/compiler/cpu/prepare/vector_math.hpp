// Math functions in a form that the vectoriser can widen.
#pragma once

#include "kernel/kernel.hpp"
#include "support/options.hpp"

namespace falx::compiler::cpu {

/// Runs once, before widening. Afterwards the entry calls no math primitive, and the C library only for rare
/// functions and, behind unlikely branches, for rare arguments. The caller simplifies.
void link_vector_math(kernel &code, const options &settings);

/// Runs after widening, and gives what `link_vector_math` left to the target's own instructions.
void lower_vector_math(llvm::Function &function, abi::target target, const options &settings);

} // namespace falx::compiler::cpu
