// One of the headers of sycl_khr_split_headers.
#pragma once

#include <falx/device/memory/atomic.hpp>
#include <falx/device/memory/atomic_ref.hpp>
#include <sycl/khr/split_headers/version.hpp>
