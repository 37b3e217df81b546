// The name under which programs include the interoperability with HIP.
#pragma once

#include <falx/ext/hip.hpp>
