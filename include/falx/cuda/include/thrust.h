// Each of Thrust's headers leads here.
#pragma once

#include "cuda_runtime.h"

#include <falx/cuda/thrust/all.hpp>
