// The header that the extension's specification names.
#pragma once

#include <falx/ext/khr/max_work_group_queries.hpp>
#include <sycl/khr/split_headers/version.hpp>
