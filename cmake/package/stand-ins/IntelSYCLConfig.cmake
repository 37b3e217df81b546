# Lets a project that asks for IntelSYCL build with Falx.

include("${CMAKE_CURRENT_LIST_DIR}/../../../../../../lib/cmake/Falx/FalxConfig.cmake")

set(SYCL_FLAGS -fsycl)
set(SYCL_INCLUDE_DIR "${Falx_PREFIX}/include")
set(SYCL_LIBRARY_DIR "${Falx_PREFIX}/lib")

if(NOT TARGET IntelSYCL::SYCL_CXX)
  add_library(IntelSYCL::SYCL_CXX INTERFACE IMPORTED)
  set_target_properties(IntelSYCL::SYCL_CXX PROPERTIES INTERFACE_LINK_LIBRARIES Falx::falx)
endif()
