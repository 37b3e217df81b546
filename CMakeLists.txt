cmake_minimum_required(VERSION 3.25)
project(Falx VERSION 0.1.0 LANGUAGES C CXX)

option(FALX_WERROR "Treat warnings in Falx's own source as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

add_compile_options(-Wall -Wextra $<$<BOOL:${FALX_WERROR}>:-Werror>)

# The build tree has the layout of an installation, so the driver finds its parts the same way in both.
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)

add_subdirectory(src/runtime)
add_subdirectory(src/compiler)
