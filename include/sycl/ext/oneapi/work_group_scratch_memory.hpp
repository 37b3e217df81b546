// The header that the extension's specification names.
#pragma once

#include <falx/ext/oneapi/work_group_scratch_memory.hpp>
#include <sycl/khr/split_headers/version.hpp>
