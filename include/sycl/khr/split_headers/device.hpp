// One of the headers of sycl_khr_split_headers.
#pragma once

#include <falx/api/devices/selectors.hpp>
#include <sycl/khr/split_headers/version.hpp>
