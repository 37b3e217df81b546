// Macros that every layer needs.
#pragma once

#include <falx/abi/version.hpp>

#include <cstddef> // It defines the standard library's macros.

/// Marks a function that a kernel may call. Only NVIDIA's compilers need to be told.
#ifdef FALX_FLOW_NVCC
#define FALX_HD __host__ __device__
#else
#define FALX_HD
#endif

/// `FALX_GPU` marks a generic lambda, which nvcc cannot compile for both sides. `FALX_ON_HOST` holds the
/// statements of an `FALX_HD` function that only the host can run; `!primitive::in_image()` must guard it.
/// `FALX_EITHER_SIDE` precedes an `FALX_HD` template that the host also uses with types of its own.
#ifdef FALX_FLOW_NVCC
#include <nv/target>
#define FALX_GPU __device__
#define FALX_EITHER_SIDE _Pragma("nv_exec_check_disable")
#define FALX_ON_HOST(...) NV_IF_TARGET(NV_IS_HOST, (__VA_ARGS__))
#else
#define FALX_GPU
#define FALX_EITHER_SIDE
#define FALX_ON_HOST(...) __VA_ARGS__
#endif

#define FALX_INLINE __attribute__((always_inline)) inline

#define FALX_QUOTE(text) #text
#define FALX_TAGGED(name) __attribute__((abi_tag(FALX_QUOTE(name))))
#define FALX_PASTE_(left, right) left##right
#define FALX_PASTE(left, right) FALX_PASTE_(left, right)

/// Marks what libfalx.so exports, which its version script must list too. A C++ name carries the ABI number,
/// so that code built for another number can never bind to it.
#define FALX_EXPORT_C __attribute__((visibility("default")))
#define FALX_EXPORT FALX_EXPORT_C FALX_TAGGED(FALX_PASTE(v, FALX_ABI))

/// Names the inline namespace around code whose definition depends on the flow, so that objects from
/// different flows link into one program without breaking the one-definition rule.
#if defined(FALX_FLOW_NVCC)
#define FALX_FLOW nvcc_flow
#elif defined(FALX_FLOW_COMPILER)
#define FALX_FLOW compiler_flow
#else
#define FALX_FLOW library_flow
#endif

/// Does the same for a member function template that launches a kernel.
#define FALX_PER_FLOW FALX_TAGGED(FALX_FLOW)

/// Does the same for the layouts of standard libraries. It marks a class that holds a standard container, and
/// a function that returns one, since a result is no part of a function's symbol.
#if defined(_LIBCPP_VERSION)
#define FALX_PER_LIBRARY FALX_TAGGED(libcxx)
#elif defined(_GLIBCXX_DEBUG) && !_GLIBCXX_USE_CXX11_ABI
#define FALX_PER_LIBRARY FALX_TAGGED(debug_old_strings)
#elif defined(_GLIBCXX_DEBUG)
#define FALX_PER_LIBRARY FALX_TAGGED(debug)
#elif !_GLIBCXX_USE_CXX11_ABI
#define FALX_PER_LIBRARY FALX_TAGGED(old_strings)
#else
#define FALX_PER_LIBRARY
#endif
