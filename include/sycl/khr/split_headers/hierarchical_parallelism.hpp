// One of the headers of sycl_khr_split_headers.
#pragma once

#include <falx/device/groups/private_memory.hpp>
#include <falx/device/index/h_item.hpp>
#include <sycl/khr/split_headers/version.hpp>
