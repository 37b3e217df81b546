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

if(FALX_PLUGIN AND NOT FALX_CLANG)
  message(NOTICE "Falx: without clang 22 and the headers of LLVM and clang, only the library flow is built: "
                 "kernels run on the CPU and are not vectorised across work-items.")
endif()
