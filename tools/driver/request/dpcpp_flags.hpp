// The flags of builds that were written for DPC++.
#pragma once

#include "driver/request/request.hpp"

namespace falx::tools {

/// If `spelling` is one of DPC++'s flags, puts what it means for Falx into `into` and returns true.
bool take_dpcpp_flag(const words &spelling, request &into);

} // namespace falx::tools
