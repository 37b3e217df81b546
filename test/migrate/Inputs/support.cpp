// Shows the parts of the support header to the compiler's warnings and to the linter.
#define CU_ARCH 800

#include "support/atomics.hpp"
#include "support/barriers.hpp"
#include "support/bits.hpp"
#include "support/cub.hpp"
#include "support/cub_transfers.hpp"
#include "support/devices.hpp"
#include "support/events.hpp"
#include "support/groups.hpp"
#include "support/half.hpp"
#include "support/launch.hpp"
#include "support/math.hpp"
#include "support/memory.hpp"
#include "support/shared_memory.hpp"
#include "support/symbols.hpp"
#include "support/target.hpp"
