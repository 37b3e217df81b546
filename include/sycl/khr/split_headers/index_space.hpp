// One of the headers of sycl_khr_split_headers.
#pragma once

#include <falx/device/item.hpp>
#include <falx/device/nd_item.hpp>
#include <falx/device/nd_range.hpp>
#include <sycl/khr/split_headers/version.hpp>
