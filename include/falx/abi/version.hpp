// The ABI number. It is the soname of libfalx.so, and the version of all that an object file holds for it.
//
// Code built for one number never runs with the library of another: it is refused, and must be rebuilt. Raise
// the number when anything in this folder changes after a release; test/abi fails until you do.
#pragma once

#include <cstdint>

#define FALX_ABI 2

namespace falx::abi {

inline constexpr std::uint32_t version = FALX_ABI;

} // namespace falx::abi
