# libfalx-cuda.so: CUDA's runtime API, over public SYCL. falx-migrate copies these sources into a project that needs
# them, all but variables.cpp, so they keep to C++17.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(falx_cuda SHARED ${sources})
falx_unite(falx_cuda)
target_link_libraries(falx_cuda PUBLIC falx PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(falx_cuda PRIVATE -O1)
target_link_options(falx_cuda PRIVATE LINKER:-z,nodelete LINKER:--no-undefined)
get_target_property(abi falx SOVERSION)
set_target_properties(falx_cuda PROPERTIES OUTPUT_NAME falx-cuda SOVERSION ${abi}
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON INSTALL_RPATH "$ORIGIN")
install(TARGETS falx_cuda LIBRARY DESTINATION lib)
