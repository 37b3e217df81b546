#pragma once

#include "cuda_runtime.h"

#ifdef __cplusplus
#include <falx/cuda/names/random.hpp>
#endif
