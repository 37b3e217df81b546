# falx-migrate, the library that it preloads into a build, and the files that it reads.
find_package(LLVM 22.1 CONFIG REQUIRED HINTS /usr/lib/llvm-22)
find_library(FALX_CLANG_LIBRARY NAMES clang-cpp libclang-cpp.so.22.1 HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
if(NOT FALX_CLANG_LIBRARY)
  message(STATUS "falx-migrate is not built: it needs libclang-cpp")
  return()
endif()

add_library(falx_recorder MODULE recorder/recorder.cpp)
target_include_directories(falx_recorder PRIVATE ..)
target_link_options(falx_recorder PRIVATE -Wl,--as-needed)
set_target_properties(falx_recorder PROPERTIES
  PREFIX "" OUTPUT_NAME recorder LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/falx")

file(GLOB sources CONFIGURE_DEPENDS *.cpp analysis/*.cpp project/*.cpp rewrite/*.cpp rules/*.cpp)
add_executable(falx_migrate ${sources})
falx_unite(falx_migrate)
target_include_directories(falx_migrate SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_include_directories(falx_migrate PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(falx_migrate PRIVATE falx_tools_common "${FALX_CLANG_LIBRARY}" LLVM)
# It spends its time inside clang.
target_compile_options(falx_migrate PRIVATE -O0 $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
set_target_properties(falx_migrate PROPERTIES OUTPUT_NAME falx-migrate INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(falx_migrate falx_recorder)
install(TARGETS falx_migrate)

# A project that keeps CUDA's runtime API gets its sources.
set(shared_files "${PROJECT_BINARY_DIR}/share/falx/migrate")
file(GLOB runtime CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/cuda/*pp")
foreach(file IN LISTS runtime)
  cmake_path(GET file FILENAME name)
  configure_file("${file}" "${shared_files}/runtime/${name}" COPYONLY)
endforeach()
configure_file(analysis/nvcc_prelude.cuh "${shared_files}/nvcc_prelude.cuh" COPYONLY)
