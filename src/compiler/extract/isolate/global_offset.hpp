// The deprecated offset of an `nd_range`, for code that asks for its `nd_item` and was not passed it.
#pragma once

#include "kernel/kernel.hpp"

namespace falx::compiler::extract {

/// Replaces `primitive::global_offset` by a load from the closure, which starts with the offset as an `id`.
void lower_global_offsets(kernel &code);

} // namespace falx::compiler::extract
