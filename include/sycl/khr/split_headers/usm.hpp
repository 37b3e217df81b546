// One of the headers of sycl_khr_split_headers.
#pragma once

#include <falx/api/memory/usm.hpp>
#include <falx/api/memory/usm_allocator.hpp>
#include <sycl/khr/split_headers/version.hpp>
