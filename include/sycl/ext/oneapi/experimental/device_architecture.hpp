// The header that the extension's specification names.
#pragma once

#include <falx/ext/oneapi/device_architecture.hpp>
#include <sycl/khr/split_headers/version.hpp>
