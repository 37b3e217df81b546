// One of the headers of sycl_khr_split_headers.
#pragma once

#include <falx/api/aspect.hpp>
#include <falx/api/property_list.hpp>
#include <falx/device/device_copyable.hpp>
#include <falx/device/functional.hpp>
#include <falx/device/group_functions.hpp>
#include <falx/device/multi_ptr.hpp>
#include <sycl/khr/split_headers/version.hpp>
