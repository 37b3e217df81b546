// sycl_ext_oneapi_complex.
#pragma once

#include <falx/ext/oneapi/complex.hpp>
