// The specialization constants that a command group or a bundle has set.
#pragma once

#include <falx/abi/runtime/specialization.hpp>

#include <cstdint>
#include <vector>

namespace falx::runtime {

class specialization_values {
public:
  struct value {
    std::uint64_t key;
    std::vector<unsigned char> bytes;
  };

  std::vector<value> all;
};

} // namespace falx::runtime
