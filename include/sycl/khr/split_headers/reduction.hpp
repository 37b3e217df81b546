// One of the headers of sycl_khr_split_headers.
#pragma once

#include <falx/api/reduction.hpp>
#include <falx/device/functional.hpp>
#include <sycl/khr/split_headers/version.hpp>
