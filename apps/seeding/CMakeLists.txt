# falx-seed, and the library behind it. Both use Falx as any client would.
option(FALX_SEED_MPI "Let falx-seed share events among MPI ranks, if MPI is found" ON)

find_package(Boost REQUIRED)
find_package(ZLIB QUIET)
find_package(CLI11 QUIET)
if(NOT ZLIB_FOUND OR NOT CLI11_FOUND)
  message(STATUS "falx-seed is not built: it needs zlib1g-dev and libcli11-dev")
  return()
endif()

# Without contraction, every mode and device rounds the cuts alike.
add_compile_options(-O2 -ffp-contract=off -fno-math-errno)

set(kernels finders/fused/pipeline.cpp finders/staged.cpp)
file(GLOB sources CONFIGURE_DEPENDS algorithm/*.cpp analysis/*.cpp finders/*.cpp finders/fused/*.cpp io/*.cpp)
add_library(falx_seeding STATIC ${sources})
target_include_directories(falx_seeding PUBLIC .)
target_link_libraries(falx_seeding PUBLIC ZLIB::ZLIB PRIVATE Boost::headers)
add_sycl_to_target(TARGET falx_seeding SOURCES ${kernels} OPTIONS --falx-disable=contraction)

file(GLOB sources CONFIGURE_DEPENDS command/*.cpp)
add_executable(falx_seed ${sources})
target_link_libraries(falx_seed PRIVATE falx_seeding CLI11::CLI11)
# Parsing arguments is not worth the time that CLI11 takes to optimise.
set_source_files_properties(command/options.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS FALX_VERSION="${PROJECT_VERSION}")
set_target_properties(falx_seed PROPERTIES OUTPUT_NAME falx-seed INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS falx_seed)

if(FALX_SEED_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(FALX_SEED_MPI AND MPI_CXX_FOUND)
  set_source_files_properties(command/ranks.cpp PROPERTIES COMPILE_DEFINITIONS SEEDING_WITH_MPI)
  target_link_libraries(falx_seed PRIVATE MPI::MPI_CXX)
  set(FALX_SEED_HAS_MPI ON PARENT_SCOPE)
endif()
