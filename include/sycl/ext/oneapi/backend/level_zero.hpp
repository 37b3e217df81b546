// Programs include this whether or not they use Level Zero.
#pragma once

#include <falx/ext/oneapi/level_zero.hpp>
#include <sycl/khr/split_headers/backend.hpp>
