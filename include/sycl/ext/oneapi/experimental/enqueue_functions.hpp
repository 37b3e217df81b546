// The header that the extension's specification names.
#pragma once

#include <falx/ext/oneapi/enqueue_functions.hpp>
#include <sycl/khr/split_headers/version.hpp>
