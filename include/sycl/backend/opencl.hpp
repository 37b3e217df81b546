// Programs include this whether or not they use OpenCL. Falx has no such backend, and so defines neither
// SYCL_BACKEND_OPENCL nor native types for it.
#pragma once

#include <sycl/khr/split_headers/backend.hpp>
