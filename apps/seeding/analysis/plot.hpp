// Draws hits and seeds in the x-y and r-z views.
#pragma once

#include "algorithm/config.hpp"
#include "algorithm/types.hpp"

#include <span>
#include <string>

namespace seeding {

/// An SVG picture. Of a large event it shows an even sample, and says so.
std::string plot(const constants &c, const event &input, std::span<const seed> seeds);

} // namespace seeding
