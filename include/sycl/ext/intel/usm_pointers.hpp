// The header that the extension's specification names.
#pragma once

#include <falx/ext/intel/usm_pointers.hpp>
#include <sycl/khr/split_headers/version.hpp>
