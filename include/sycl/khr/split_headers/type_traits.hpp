// One of the headers of sycl_khr_split_headers.
#pragma once

#include <falx/api/basics/aspect.hpp>
#include <falx/api/basics/property_list.hpp>
#include <falx/device/basics/device_copyable.hpp>
#include <falx/device/collective/functional.hpp>
#include <falx/device/groups/group_functions.hpp>
#include <falx/device/memory/multi_ptr.hpp>
#include <sycl/khr/split_headers/version.hpp>
