# Looks for LLVM 22. Sets FALX_CLANG to the clang++ that will load the plugin, or to nothing.

set(FALX_CLANG "")
if(FALX_PLUGIN)
  find_package(LLVM 22.1 CONFIG QUIET HINTS /usr/lib/llvm-22)
endif()
if(FALX_PLUGIN AND LLVM_FOUND AND EXISTS "${LLVM_TOOLS_BINARY_DIR}/clang++")
  find_path(FALX_CLANG_HEADERS clang/Frontend/FrontendPluginRegistry.h HINTS ${LLVM_INCLUDE_DIRS})
  if(FALX_CLANG_HEADERS)
    set(FALX_CLANG "${LLVM_TOOLS_BINARY_DIR}/clang++")
  endif()
endif()

# falx++ looks for the toolkit whenever it runs. This search is only for the notice.
find_file(libdevice libdevice.10.bc NO_CACHE PATH_SUFFIXES nvvm/libdevice ../nvvm/libdevice
  HINTS ENV CUDA_HOME ENV CUDA_PATH ENV PATH PATHS /usr/local/cuda /opt/cuda /usr/lib/cuda)

set(notice "")
if(FALX_PLUGIN AND NOT FALX_CLANG)
  set(notice "without clang 22 and its headers, only the library flow is built. Kernels run on the CPU.")
elseif(NOT libdevice)
  set(notice "there is no CUDA toolkit, so programs are compiled for the CPU only.")
endif()
if(notice AND NOT notice STREQUAL "${FALX_LAST_NOTICE}")
  message(NOTICE "Falx: ${notice}")
endif()
set(FALX_LAST_NOTICE "${notice}" CACHE INTERNAL "So that a notice is given once")
