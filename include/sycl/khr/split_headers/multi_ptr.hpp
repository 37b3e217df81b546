// One of the headers of sycl_khr_split_headers.
#pragma once

#include <falx/device/memory/multi_ptr.hpp>
#include <sycl/khr/split_headers/version.hpp>
