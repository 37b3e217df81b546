// The architectures for which the program has code.
#pragma once

#include <cstdint>

namespace falx::runtime::hip {

bool has_images();
bool has_images_for(std::uint32_t architecture);

} // namespace falx::runtime::hip
