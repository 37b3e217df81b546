// The header that the extension's specification names.
#pragma once

#include <falx/ext/oneapi/this_work_item.hpp>
#include <sycl/khr/split_headers/version.hpp>
