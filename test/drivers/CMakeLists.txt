set(CMAKE_CXX_STANDARD 20)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ptx/*.cpp)
add_library(ptx_interpreter STATIC ${sources})
falx_unite(ptx_interpreter)
target_include_directories(ptx_interpreter PUBLIC ptx)
target_compile_options(ptx_interpreter PRIVATE -O2 -frounding-math -ffp-contract=off)
set_target_properties(ptx_interpreter PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

file(GLOB sources CONFIGURE_DEPENDS cuda/*.cpp)
add_library(mock_machine OBJECT ${sources})
falx_unite(mock_machine)
target_include_directories(mock_machine PUBLIC cuda "${PROJECT_SOURCE_DIR}/src/runtime" "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(mock_machine PUBLIC ptx_interpreter)
set_target_properties(mock_machine PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(FALX_SANITIZE) # It touches device memory on the runtime's behalf.
  target_compile_options(mock_machine PRIVATE -fsanitize=${FALX_SANITIZE})
endif()

# A mock has the driver's name, so that it is what the runtime's dlopen finds.
add_library(mock_cuda SHARED)
target_link_libraries(mock_cuda PRIVATE mock_machine)
target_include_directories(mock_cuda INTERFACE cuda "${PROJECT_SOURCE_DIR}/src/runtime" "${PROJECT_SOURCE_DIR}/include")
set_target_properties(mock_cuda PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(falx_tests mock_cuda)

if(FALX_TEST_ROCM)
  file(GLOB sources CONFIGURE_DEPENDS amdgpu/*.cpp hip/*.cpp)
  add_library(mock_hip SHARED ${sources})
  falx_unite(mock_hip)
  find_package(LLVM 22.1 CONFIG REQUIRED HINTS /usr/lib/llvm-22)
  target_include_directories(mock_hip PRIVATE amdgpu)
  # Boost includes cxxabi.h, and must not find LLVM's.
  target_compile_options(mock_hip PRIVATE -O1 "-idirafter${LLVM_INCLUDE_DIR}")
  target_link_libraries(mock_hip PRIVATE mock_machine LLVM "${FALX_BOOST_CONTEXT}")
  target_link_options(mock_hip PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/hip/exports.map")
  set_target_properties(mock_hip PROPERTIES
    OUTPUT_NAME amdhip64 SOVERSION 7 LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/hip")
  add_dependencies(falx_tests mock_hip)
endif()

configure_file(on-mock-gpu on-mock-gpu COPYONLY)

set(opencl_loader "${PROJECT_BINARY_DIR}/opencl-driver/lib/libOpenCL.so.1")
if(EXISTS "${opencl_loader}")
  file(GLOB sources CONFIGURE_DEPENDS level_zero/*.cpp)
  add_library(mock_level_zero MODULE ${sources})
  falx_unite(mock_level_zero)
  target_compile_options(mock_level_zero PRIVATE -O0)
  target_link_libraries(mock_level_zero PRIVATE "${opencl_loader}")
  set_target_properties(mock_level_zero PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_dependencies(falx_tests mock_level_zero)
endif()
configure_file(on-mock-level-zero on-mock-level-zero COPYONLY)

add_executable(ptx_interpreter_tests tests/interpreter.cpp)
target_link_libraries(ptx_interpreter_tests PRIVATE ptx_interpreter GTest::gtest_main)
falx_add_test(ptx_interpreter_tests)

find_path(FALX_CUDA_HEADERS cuda.h HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda /opt/cuda
  PATH_SUFFIXES include)
if(FALX_CUDA_HEADERS)
  add_executable(cuda_contract tests/cuda_contract.cpp)
  target_include_directories(cuda_contract PRIVATE cuda "${PROJECT_SOURCE_DIR}/src/runtime" "${PROJECT_SOURCE_DIR}/include")
  target_include_directories(cuda_contract SYSTEM PRIVATE "${FALX_CUDA_HEADERS}")
  falx_add_test(cuda_contract)
else()
  falx_skip_test(cuda_contract "there is no cuda.h")
endif()

find_path(FALX_HIP_HEADERS hip/hip_runtime_api.h HINTS "${PROJECT_BINARY_DIR}/rocm/usr" ENV ROCM_PATH PATHS /opt/rocm
  PATH_SUFFIXES include)
if(FALX_HIP_HEADERS)
  add_executable(hip_contract tests/hip_contract.cpp)
  target_include_directories(hip_contract PRIVATE "${PROJECT_SOURCE_DIR}/src/runtime")
  target_include_directories(hip_contract SYSTEM PRIVATE "${FALX_HIP_HEADERS}")
  target_compile_options(hip_contract PRIVATE -Wno-deprecated-declarations) # HIP says that of its contexts.
  falx_add_test(hip_contract)
else()
  falx_skip_test(hip_contract "there is no hip_runtime_api.h")
endif()
