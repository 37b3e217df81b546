// One of the headers of sycl_khr_split_headers.
#pragma once

#include <falx/api/commands/handler.hpp>
#include <falx/api/launch/launch.hpp>
#include <sycl/khr/split_headers/version.hpp>
