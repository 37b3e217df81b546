// The header that the extension's specification names.
#pragma once

#include <falx/ext/khr/group_interface.hpp>
#include <sycl/khr/split_headers/version.hpp>
