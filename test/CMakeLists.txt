find_package(GTest REQUIRED)
find_program(FALX_LIBRARY_FLOW_COMPILER NAMES g++ c++ REQUIRED)
set(CMAKE_CXX_STANDARD 17)
set(skipped 77)
set(fastest_way library)
if(FALX_CLANG)
  set(fastest_way O2)
endif()
set(programs "${CMAKE_CURRENT_BINARY_DIR}/programs")
set(kept "${CMAKE_CURRENT_BINARY_DIR}/kept")

set(FALX_TEST_ROCM "")
if(FALX_CLANG AND EXISTS "${PROJECT_BINARY_DIR}/rocm/lib/amdgcn") # scripts/test puts it there.
  set(FALX_TEST_ROCM "${PROJECT_BINARY_DIR}/rocm")
endif()
set(FALX_HIP_TESTS
  "^(api_(groups|queues)|case_(barrier|buffer|constant|cpp_(rec|virt)|device_global|float|fused|lanes|math|printf|private))"
  CACHE STRING "Matches the programs that also run on the mock of HIP")

add_custom_target(falx_tests)
add_custom_target(falx_device_tests) # Those that can run on a GPU.

file(WRITE "${PROJECT_BINARY_DIR}/CTestCustom.cmake" "set(CTEST_CUSTOM_POST_TEST
  [['${CMAKE_CURRENT_SOURCE_DIR}/list_skipped' '${PROJECT_BINARY_DIR}/Testing/Temporary/LastTest.log.tmp']])\n")

# Makes a program part of the tests. It runs with no arguments and must exit with 0, or with 77 to be skipped.
function(falx_add_test name)
  add_dependencies(falx_tests ${name})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE ${skipped})
endfunction()

# falx_add_mock_test(NAME [--once] PROGRAM [ARGUMENT...]) runs a program on the mock GPU, as NAME_on_mock.
function(falx_add_mock_test name)
  add_test(NAME ${name}_on_mock COMMAND "${PROJECT_BINARY_DIR}/test/drivers/on-mock-gpu" ${ARGN})
  set_tests_properties(${name}_on_mock PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE ${skipped})
endfunction()

set(FALX_LEVEL_ZERO_TESTS "^(api_(buffers|bundles|queues)|case_(async_|partial_sub|printf|static_objects|threads_))"
  CACHE STRING "Matches the programs that also run on the mock of Level Zero")

# Runs a program on the mock of Level Zero, and appends what that needs to the list `flags`. Naming the target
# would turn off those that falx++ finds by itself.
function(falx_add_level_zero_test name flags environment)
  add_test(NAME ${name}_on_level_zero
    COMMAND "${PROJECT_BINARY_DIR}/test/drivers/on-mock-level-zero" $<TARGET_FILE:${name}>)
  set_tests_properties(${name}_on_level_zero PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE ${skipped}
    ENVIRONMENT "${environment}" SKIP_REGULAR_EXPRESSION "what\\(\\): .*, which OpenCL (forbids|lacks)")
  set(${flags} ${${flags}} -DFALX_TARGET_SPIRV -Xclang -mllvm -Xclang -falx-spirv=implied PARENT_SCOPE)
endfunction()

# Runs a program on the mock of HIP with waves of 64 and of 32, and appends what that needs to the list `flags`.
function(falx_add_hip_tests name flags environment)
  foreach(architecture gfx942 gfx1100)
    falx_add_mock_test(${name}_${architecture} --hip ${architecture} $<TARGET_FILE:${name}>)
    set_tests_properties(${name}_${architecture}_on_mock PROPERTIES ENVIRONMENT "${environment}")
  endforeach()
  set(${flags} ${${flags}} --offload-arch=gfx942,gfx1100 "--rocm-path=${FALX_TEST_ROCM}"
      -Xclang -mllvm -Xclang -falx-hip-bitcode PARENT_SCOPE)
endfunction()

# Stands for a test that cannot be built or run, so that its absence is reported.
function(falx_skip_test name reason)
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endfunction()

# Compiles a target with falx++ in one of three ways: O0 or O2 in the compiler flow, or library.
# Further arguments are flags for compiling and linking.
function(falx_compile_as way target)
  set(options_O0 --falx-strict)
  set(options_O2 --falx-strict "--falx-keep=${kept}/${target}")
  set(options_library --falx-flow=library "--falx-cxx=${FALX_LIBRARY_FLOW_COMPILER}")
  add_sycl_to_target(TARGET ${target} OPTIONS ${options_${way}} ${ARGN})
  list(FILTER ARGN INCLUDE REGEX "^-(D|Wno-|std=|isystem)") # The linter must see these too.
  target_compile_options(${target} PRIVATE ${ARGN})
  if("-std=c++20" IN_LIST ARGN) # CMake's own flag would come later, and win.
    set_target_properties(${target} PROPERTIES CXX_STANDARD 20)
  endif()
  if(NOT way STREQUAL "library")
    # Only the library flow reports warnings in Falx's headers, so that the others can precompile them.
    target_include_directories(${target} SYSTEM PRIVATE "${PROJECT_SOURCE_DIR}/include")
    target_compile_options(${target} PRIVATE -${way})
  endif()
endfunction()

# falx_add_program(WAY NAME SOURCE... [FLAGS flag...] [ENVIRONMENT NAME=value...] [ON_MOCK])
# A test called NAME_WAY that runs on whichever device there is, and perhaps another that runs on the mock GPU.
function(falx_add_program way name)
  cmake_parse_arguments(PARSE_ARGV 2 arg ON_MOCK "" "FLAGS;ENVIRONMENT")
  add_executable(${name}_${way} ${arg_UNPARSED_ARGUMENTS})
  if(FALX_TEST_ROCM AND arg_ON_MOCK AND way STREQUAL "O2" AND name MATCHES "${FALX_HIP_TESTS}")
    falx_add_hip_tests(${name}_${way} arg_FLAGS "${arg_ENVIRONMENT}")
  endif()
  if(arg_ON_MOCK AND way STREQUAL "O2" AND name MATCHES "${FALX_LEVEL_ZERO_TESTS}")
    falx_add_level_zero_test(${name}_${way} arg_FLAGS "${arg_ENVIRONMENT}")
  endif()
  falx_compile_as(${way} ${name}_${way} ${arg_FLAGS})
  falx_add_test(${name}_${way})
  set_tests_properties(${name}_${way} PROPERTIES ENVIRONMENT "${arg_ENVIRONMENT}")
  if(arg_ON_MOCK AND NOT way STREQUAL "library")
    set(runs_O0 --once) # The optimised build tries the variants.
    falx_add_mock_test(${name}_${way} ${runs_${way}} $<TARGET_FILE:${name}_${way}>)
    set_tests_properties(${name}_${way}_on_mock PROPERTIES ENVIRONMENT "${arg_ENVIRONMENT}")
  endif()
  if(NOT way STREQUAL fastest_way) # Tools need only one command for each source.
    set_target_properties(${name}_${way} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  if(NOT way STREQUAL "library")
    add_dependencies(falx_device_tests ${name}_${way})
  endif()
  set_target_properties(${name}_${way} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${programs}")
endfunction()

# Properties of a source file hold throughout a folder, so each flow has a folder of its own.
set(ways library)
add_subdirectory(api api/library_flow)
add_subdirectory(cases cases/library_flow)
if(FALX_CLANG)
  set(ways O2)
  add_subdirectory(api api/compiler_flow)
  set(ways O0 O2)
  add_subdirectory(cases cases/compiler_flow)
endif()

# The CPU backend alone, crowded, without its optimisations, and without vector code.
foreach(setting FALX_THREADS=1 FALX_THREADS=7 FALX_DISABLE=all FALX_CPU_ISA=x86-64)
  foreach(name api_groups api_reductions)
    add_test(NAME ${name}_${setting} COMMAND ${name}_${fastest_way})
    set_tests_properties(${name}_${setting} PROPERTIES ENVIRONMENT "FALX_DEVICE=cpu;${setting}" TIMEOUT 600)
  endforeach()
endforeach()

if(FALX_CLANG) # The oldest GPUs have no instruction that reduces over a warp.
  falx_add_mock_test(api_groups_sm_70 $<TARGET_FILE:api_groups_O2>)
  set_tests_properties(api_groups_sm_70_on_mock PROPERTIES ENVIRONMENT MOCK_CUDA_ARCHITECTURE=70)
endif()

file(GLOB examples CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/*.cpp")
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  falx_add_program(${fastest_way} example_${name} "${source}" ON_MOCK)
endforeach()
foreach(name stream compute barrier reuse latency programs scoped)
  falx_add_program(${fastest_way} bench_${name} "${PROJECT_SOURCE_DIR}/bench/${name}.cpp")
endforeach()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")
add_subdirectory(drivers)
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/runtime/CMakeLists.txt")
  add_subdirectory(runtime)
endif()
if(TARGET falx_seeding)
  add_subdirectory(seeding)
  if(FALX_CLANG) # The mock would take minutes over a TrackML event, or the twelve random ones.
    falx_add_mock_test(seeding $<TARGET_FILE:seeding> --gtest_filter=seeding.*:-*trackml*:*random_parameters)
  endif()
endif()

if(FALX_CLANG)
  add_test(NAME ptx_assembles COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/assemble_ptx"
    "${PROJECT_BINARY_DIR}/bin/falx-info" "${kept}")
  set_tests_properties(ptx_assembles PROPERTIES SKIP_RETURN_CODE ${skipped})

  find_program(FALX_LIT lit HINTS "${LLVM_TOOLS_BINARY_DIR}" REQUIRED)
  configure_file(lit.cfg.in lit.site.cfg @ONLY)
  # opt cannot load the plugin, whose front end needs clang's library. So IR tests load the rest of it.
  add_library(falx_passes MODULE EXCLUDE_FROM_ALL
    "$<FILTER:$<TARGET_OBJECTS:falx_plugin>,EXCLUDE,[/_]frontend[/_]|\\.[gp]ch$>")
  set_target_properties(falx_passes PROPERTIES PREFIX "" OUTPUT_NAME passes LINKER_LANGUAGE CXX
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test")
  add_dependencies(falx_tests falx_toolchain falx_passes)
  add_subdirectory(fuzz)
  add_library(migration_support OBJECT EXCLUDE_FROM_ALL migrate/Inputs/support.cpp)
  falx_compile_as(O0 migration_support)
  add_dependencies(falx_tests migration_support)
  foreach(suite abi check compiler cuda fuzz hip migrate opencl tools)
    add_test(NAME lit_${suite} COMMAND "${FALX_LIT}" -v -j1 "${CMAKE_CURRENT_BINARY_DIR}/${suite}")
    set_tests_properties(lit_${suite} PROPERTIES TIMEOUT 1200 COST 1000)
  endforeach()
endif()

# The benchmarks' twins are not Falx's to test. This target is never built; it tells the linter their flags.
file(GLOB twins CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/bench/*_omp.cpp")
add_library(openmp_twins OBJECT ${twins})
target_compile_options(openmp_twins PRIVATE -fopenmp)
