// Copies and fills as tasks. They are cut as kernels are, so a thread first touches the pages that it will
// use.
#pragma once

#include "backends/cpu_common/task.hpp"

namespace falx::runtime::cpu {

task copy_task(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
               std::size_t row_bytes, std::size_t rows);
task fill_task(void *to, const void *pattern, std::size_t pattern_bytes, std::size_t count);

} // namespace falx::runtime::cpu
