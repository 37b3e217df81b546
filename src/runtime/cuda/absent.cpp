#include "core/backend.hpp"

namespace falx::runtime {

/// Gives way to the real backend when that is linked.
[[gnu::weak]] discovery discover_cuda() { return {"", "", {}, "this libfalx.so has no cuda backend"}; }

} // namespace falx::runtime
