// Reads the start of a source file, to learn whether <sycl/sycl.hpp> may as well come before all of it.
//
// It may if only these precede it: comments, headers of the standard library, whose order does not matter,
// include guards, macro definitions, and quoted headers that begin in the same way.
#pragma once

#include "common/installation.hpp"
#include "common/text.hpp"

#include <optional>

namespace falx::tools {

/// What precedes the SYCL header. It is harmless if no header mentions the macros or the guards, no flag
/// defines a guard, and the standard headers are the real ones.
struct preamble {
  words macros;
  words guards; ///< Macros that an `#ifndef` expects to be undefined.
  words standard_headers;
};

/// Gives nothing if anything else precedes the SYCL header, or if the file does not include it.
std::optional<preamble> read_preamble(const fs::path &source);

} // namespace falx::tools
