// Shows the parts of the support header to the compiler's warnings and to the linter.
#define CU_ARCH 800

#include "support/device/atomics.hpp"
#include "support/device/barriers.hpp"
#include "support/device/bits.hpp"
#include "support/device/cub.hpp"
#include "support/device/cub_transfers.hpp"
#include "support/device/groups.hpp"
#include "support/device/half.hpp"
#include "support/device/math.hpp"
#include "support/device/shared_memory.hpp"
#include "support/device/target.hpp"
#include "support/host/devices.hpp"
#include "support/host/events.hpp"
#include "support/host/launch.hpp"
#include "support/host/memory.hpp"
#include "support/host/symbols.hpp"
