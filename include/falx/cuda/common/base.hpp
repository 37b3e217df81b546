#pragma once

#include <sycl/sycl.hpp>

#include <algorithm>
#include <limits>
#include <type_traits>
#include <utility>

// nvcc includes these in every source. Their global names are wanted.
// NOLINTBEGIN(modernize-deprecated-headers)
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
// NOLINTEND(modernize-deprecated-headers)

#define CU_INLINE __attribute__((always_inline)) inline

namespace falx::cu {

namespace oneapi = sycl::ext::oneapi;
namespace experimental = sycl::ext::oneapi::experimental;

/// Keeps a parameter from taking part in deduction.
template <class T> using same = std::enable_if_t<true, T>;

} // namespace falx::cu
