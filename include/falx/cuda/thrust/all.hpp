// Thrust, in Falx's own words.
#pragma once

#include "random.hpp"
#include "reordering.hpp"
#include "vectors.hpp"

#define THRUST_MAJOR_VERSION 2
#define THRUST_MINOR_VERSION 7
#define THRUST_VERSION 200700
