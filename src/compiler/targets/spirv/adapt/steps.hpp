// The steps that fit a kernel to OpenCL's library and to its way of running work-items. The file of each
// explains it.
#pragma once

#include "kernel/c_library.hpp"
#include "kernel/kernel.hpp"
#include "targets/spirv/ir/forms.hpp"

namespace falx::compiler::spirv {

/// math.cpp
bool has_math_function(const math_function &function);
void lower_math(kernel &code);
/// printing.cpp. A phrase that follows "the kernel", or "".
std::string obstacle_to_printing(const llvm::CallBase &call);
void lower_printing(llvm::Function &function);
/// meetings.cpp. With `software_lanes`, it also makes sub-groups of that size.
void meet_in_rounds(llvm::Function &entry, unsigned software_lanes);
/// indices.cpp
void widen_indices(llvm::Function &kernel);
/// sub_groups.cpp. The block of threads is one row.
void lower_sub_groups(llvm::Function &kernel, unsigned lanes);
/// ladders.cpp
void fold_ladders(llvm::Function &kernel, unsigned lanes);
/// calls.cpp
void inline_calls(llvm::Function &entry);
/// endings.cpp
bool ends_item(const llvm::Instruction &instruction);
/// Makes the program's own traps stops, or they would pass unseen.
void report_traps(llvm::Function &function);
void end_by_returning(llvm::Function &entry);
/// entry.cpp. The result takes the place of `entry`, and `made` gains the local memory that it declared.
llvm::Function &make_kernel(llvm::Function &entry, const kernel_info &info, variant &made, bool as_one_row);

} // namespace falx::compiler::spirv
