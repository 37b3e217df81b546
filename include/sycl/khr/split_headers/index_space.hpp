// One of the headers of sycl_khr_split_headers.
#pragma once

#include <falx/device/groups/nd_item.hpp>
#include <falx/device/index/item.hpp>
#include <falx/device/index/nd_range.hpp>
#include <sycl/khr/split_headers/version.hpp>
