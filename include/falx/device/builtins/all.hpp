// All built-in functions.
#pragma once

#include <falx/device/builtins/common.hpp>
#include <falx/device/builtins/geometric.hpp>
#include <falx/device/builtins/integer.hpp>
#include <falx/device/builtins/math.hpp>
#include <falx/device/builtins/relational.hpp>
