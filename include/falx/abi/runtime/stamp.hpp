// Stamps each object file with the ABI number that it was built for. The stamp refers to a symbol that only
// the library of that number defines, so the linker and the loader print that symbol's name as their error.
#pragma once

#include <falx/abi/config.hpp>

#define FALX_STAMP                                                                                           \
  FALX_PASTE(FALX_PASTE(falx_abi_, FALX_ABI), _is_missing_so_rebuild_this_with_the_installed_falx)

extern "C" FALX_EXPORT_C const char FALX_STAMP;

#if __has_attribute(retain) && !defined(__CUDACC__) && !defined(__NVCOMPILER)
__attribute__((retain)) // Or --gc-sections would drop the reference.
#endif
__attribute__((used, visibility("hidden"))) inline const char *const FALX_PASTE(falx_stamp_,
                                                                                FALX_ABI) = &FALX_STAMP;
