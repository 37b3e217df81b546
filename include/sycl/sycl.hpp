// All of SYCL 2020, and the extensions that Falx has.
#pragma once

#include <sycl/khr/split_headers/version.hpp>

// What kernels use.

// What the host uses.
#include <falx/api/interop_handle.hpp>
#include <falx/api/queue.hpp>
#include <falx/api/selectors.hpp>
#include <falx/api/usm.hpp>
#include <falx/api/usm_allocator.hpp>

// Extensions.

// Existing programs use these without including them, because other implementations do.
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <falx/primitives/attributes.hpp>
