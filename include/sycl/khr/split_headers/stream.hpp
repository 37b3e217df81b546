// One of the headers of sycl_khr_split_headers.
#pragma once

#include <falx/api/launch/stream.hpp>
#include <sycl/khr/split_headers/version.hpp>
