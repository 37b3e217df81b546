// Shows the parts of the support header to the compiler's warnings and to the linter.
#define CU_ARCH 800

#include <falx/cuda/device/atomics.hpp>
#include <falx/cuda/device/barriers.hpp>
#include <falx/cuda/device/bits.hpp>
#include <falx/cuda/device/cub.hpp>
#include <falx/cuda/device/cub_transfers.hpp>
#include <falx/cuda/device/groups.hpp>
#include <falx/cuda/device/half.hpp>
#include <falx/cuda/device/math.hpp>
#include <falx/cuda/device/shared_memory.hpp>
#include <falx/cuda/device/target.hpp>
#include <falx/cuda/host/devices.hpp>
#include <falx/cuda/host/events.hpp>
#include <falx/cuda/host/launch.hpp>
#include <falx/cuda/host/memory.hpp>
#include <falx/cuda/host/symbols.hpp>
