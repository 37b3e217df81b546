// A name under which programs include the interoperability with CUDA.
#pragma once

#include <falx/ext/cuda.hpp>
