find_package(Boost REQUIRED)
find_library(FALX_BOOST_CONTEXT libboost_context.a REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(Threads REQUIRED)
# Only headers: the drivers are loaded at run time.
find_path(FALX_OPENCL_HEADERS CL/cl_ext.h REQUIRED)
find_path(FALX_LEVEL_ZERO_HEADERS level_zero/ze_api.h REQUIRED)
find_path(FALX_SPIRV_HEADERS spirv/unified1/spirv.hpp REQUIRED)

set(abi_header "${PROJECT_SOURCE_DIR}/include/falx/abi/version.hpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${abi_header}")
file(STRINGS "${abi_header}" abi REGEX "^#define FALX_ABI ")
string(REGEX MATCH "[0-9]+" abi "${abi}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(falx SHARED ${sources})
falx_unite(falx)
target_include_directories(falx PUBLIC "${PROJECT_SOURCE_DIR}/include" PRIVATE .)
target_include_directories(falx SYSTEM PRIVATE "${FALX_OPENCL_HEADERS}" "${FALX_LEVEL_ZERO_HEADERS}" "${FALX_SPIRV_HEADERS}")
target_compile_options(falx PRIVATE -O2 -fno-plt)
target_link_libraries(falx PRIVATE Boost::headers "${FALX_BOOST_CONTEXT}" nlohmann_json::nlohmann_json Threads::Threads
                      ${CMAKE_DL_LIBS})
target_compile_definitions(falx PRIVATE BOOST_DISABLE_ASSERTS)
# NVTX is only headers, which the CUDA toolkit has. Without them, NVIDIA's profilers show no ranges.
find_path(FALX_NVTX_HEADERS nvtx3/nvToolsExt.h HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include)
if(FALX_NVTX_HEADERS)
  set_source_files_properties(backends/cuda/profiler.cpp PROPERTIES
    COMPILE_DEFINITIONS FALX_HAS_NVTX COMPILE_OPTIONS "-isystem${FALX_NVTX_HEADERS}")
endif()
# The loader calls into the first before any sanitizer has started, and the second reads memory that they guard.
set_source_files_properties(core/support/core_mask.cpp backends/gpu_common/other_code.cpp PROPERTIES
  COMPILE_OPTIONS -fno-sanitize=all SKIP_PRECOMPILE_HEADERS ON)
# Global queues and buffers outlive any dlclose, so the library is never unloaded.
target_link_options(falx PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL)
set_target_properties(falx PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON SOVERSION ${abi})

# A sanitizer's own library is linked into the program, so it is left undefined here.
set(FALX_SANITIZE "" CACHE STRING "Sanitizers for libfalx.so and what links it, such as thread")
if(FALX_SANITIZE)
  target_compile_options(falx PUBLIC -fsanitize=${FALX_SANITIZE} -fno-sanitize-recover=all PRIVATE -O0 -g1)
  target_compile_definitions(falx INTERFACE FALX_SANITIZED)
  target_link_options(falx PUBLIC -fsanitize=${FALX_SANITIZE})
else()
  target_link_options(falx PRIVATE LINKER:--no-undefined)
endif()
falx_precompile(falx algorithm array atomic chrono condition_variable functional map memory mutex optional span
                     string system_error thread unordered_map vector)
# The library's calls of its own exports are direct, so they cost no more than other calls.
target_link_options(falx PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
                                 LINKER:-Bsymbolic-functions)
set_property(TARGET falx PROPERTY LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
