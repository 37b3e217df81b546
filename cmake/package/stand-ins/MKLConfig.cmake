# Gives oneMath to a project that asks for the SYCL libraries of oneMKL. Its compiler must be falx++.

foreach(part SYCL DPCPP SYCL::BLAS SYCL::DFT SYCL::LAPACK SYCL::RNG SYCL::SPARSE)
  if(NOT TARGET MKL::MKL_${part})
    add_library(MKL::MKL_${part} INTERFACE IMPORTED)
    set_target_properties(MKL::MKL_${part} PROPERTIES
      INTERFACE_COMPILE_OPTIONS $<$<COMPILE_LANGUAGE:CXX>:-qmkl>
      INTERFACE_LINK_OPTIONS -qmkl)
  endif()
endforeach()
