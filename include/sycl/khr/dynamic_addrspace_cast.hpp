// The header that the extension's specification names.
#pragma once

#include <falx/ext/khr/addrspace_cast.hpp>
#include <sycl/khr/split_headers/version.hpp>
