# The tools only start other programs, so more optimisation would only slow the build.
add_compile_options(-O1)

file(GLOB sources CONFIGURE_DEPENDS common/*.cpp)
add_library(falx_tools_common STATIC ${sources})
target_include_directories(falx_tools_common PUBLIC . "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(falx_tools_common
  PUBLIC FALX_VERSION="${PROJECT_VERSION}" PRIVATE FALX_CLANG="${FALX_CLANG}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS driver/*.cpp)
add_executable(falx_driver ${sources})
target_link_libraries(falx_driver PRIVATE falx_tools_common)
set_target_properties(falx_driver PROPERTIES OUTPUT_NAME falx++)

file(GLOB sources CONFIGURE_DEPENDS info/*.cpp)
add_executable(falx_info ${sources})
target_link_libraries(falx_info PRIVATE falx_tools_common falx)
set_target_properties(falx_info PROPERTIES OUTPUT_NAME falx-info INSTALL_RPATH "$ORIGIN/../lib")

if(FALX_CLANG AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(migrate)
endif()
