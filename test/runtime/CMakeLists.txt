# The tests link the mock under the driver's name, so that it is what the runtime's dlopen finds.
file(GLOB mock_sources CONFIGURE_DEPENDS ../drivers/cuda/*.cpp)
add_library(mock_cuda SHARED ${mock_sources})
target_include_directories(mock_cuda PUBLIC ../drivers/cuda "${PROJECT_SOURCE_DIR}/src/runtime" "${PROJECT_SOURCE_DIR}/include")
if(FALX_SANITIZE) # It touches device memory on the runtime's behalf.
  target_compile_options(mock_cuda PRIVATE -fsanitize=${FALX_SANITIZE})
endif()
set_target_properties(mock_cuda PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 CXX_STANDARD 20 LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/mock")

add_library(unloadable_kernel MODULE library/unloadable_kernel.cpp)
target_link_libraries(unloadable_kernel PRIVATE falx mock_cuda)
# g++ would otherwise pin a library that has inline variables in memory.
target_compile_options(unloadable_kernel PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
set_target_properties(unloadable_kernel PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(runtime_tests ${sources})
add_dependencies(runtime_tests unloadable_kernel)
target_compile_definitions(runtime_tests PRIVATE UNLOADABLE_KERNEL="$<TARGET_FILE:unloadable_kernel>")
target_link_libraries(runtime_tests PRIVATE falx mock_cuda GTest::gtest ${CMAKE_DL_LIBS})
falx_add_test(runtime_tests)

# Without core's optimisations the results must be the same, though the counts of calls are not.
add_test(NAME runtime_tests_unoptimised COMMAND runtime_tests --gtest_filter=graphs.*:buffers.*)
set_tests_properties(runtime_tests_unoptimised PROPERTIES
  ENVIRONMENT FALX_DISABLE=lazy-markers,copy-streams,memory-pool,in-place-buffers TIMEOUT 600)
