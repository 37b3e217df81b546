// SYCL under the header name and namespace of version 1.2.1.
#pragma once

#include <sycl/sycl.hpp>

namespace cl {
namespace sycl = ::sycl; // NOLINT(misc-unused-alias-decls)
} // namespace cl
