// Turns CUDA's own syntax into C++.
#pragma once

#include <clang/Lex/Preprocessor.h>

namespace falx::compiler::cuda {

/// From its next token on, the parser reads the rewritten unit. With `relocatable`, other units may call its
/// device functions.
void rewrite_syntax(clang::Preprocessor &preprocessor, bool relocatable);

} // namespace falx::compiler::cuda
