// The staged mode in SYCL.
#include <sycl/sycl.hpp>

#include "finders/staged.hpp"
#include "finders/sycl_device.hpp"

namespace seeding {

std::unique_ptr<finder> make_staged_finder(const constants &c, unsigned gpu) {
  return std::make_unique<staged::pipeline<sycl_device>>(c, gpu);
}

} // namespace seeding
