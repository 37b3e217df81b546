// Picks the flow's definition of the device primitives.
#pragma once

#include <falx/primitives/contract.hpp>
#include <falx/primitives/portable.hpp>
