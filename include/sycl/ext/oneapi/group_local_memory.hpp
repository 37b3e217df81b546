// The header that the extension's specification names.
#pragma once

#include <falx/ext/oneapi/group_local_memory.hpp>
#include <sycl/khr/split_headers/version.hpp>
