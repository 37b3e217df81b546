// The header that the extension's specification names.
#pragma once

#include <falx/ext/oneapi/sub_group_mask.hpp>
#include <sycl/khr/split_headers/version.hpp>
