// oneMKL's SYCL interface: what oneMath implements, and the commonest of what it lacks. `falx++` puts the
// folder above this one on the search path.
#pragma once

#include <falx/mkl/dense.hpp>
#include <falx/mkl/least_squares.hpp>
#include <falx/mkl/sparse.hpp>
#include <falx/mkl/triangular.hpp>

namespace oneapi::math::blas {
using namespace column_major; // oneMKL's default.
} // namespace oneapi::math::blas

namespace oneapi::mkl {
using namespace math;
} // namespace oneapi::mkl
