#pragma once

#include <falx/cuda/device/cub_transfers.hpp>
#include <falx/cuda/names/cub.hpp>

namespace cub {
using namespace falx::cu::cub;
} // namespace cub
