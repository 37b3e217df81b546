// One of the headers of sycl_khr_split_headers.
#pragma once

#include <falx/device/h_item.hpp>
#include <falx/device/private_memory.hpp>
#include <sycl/khr/split_headers/version.hpp>
