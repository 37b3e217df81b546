// Rewrites the host's vector instructions in device code as plain IR, which every target takes.
#pragma once

namespace llvm {
class Function;
}

namespace falx::compiler::extract {

/// What has no rule stays, for a back end to report.
void lower_x86_vectors(llvm::Function &function);

} // namespace falx::compiler::extract
