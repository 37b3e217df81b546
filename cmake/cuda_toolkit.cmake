# Makes share/falx/cuda, which a build can take for a CUDA toolkit.

set(toolkit "${PROJECT_BINARY_DIR}/share/falx/cuda")
set(cuda_headers "${toolkit}/include")

configure_file("${CMAKE_CURRENT_LIST_DIR}/package/stand-ins/nvcc" "${toolkit}/bin/nvcc" COPYONLY)
file(MAKE_DIRECTORY "${cuda_headers}" "${toolkit}/lib64" "${toolkit}/nvvm/libdevice") # CMake looks for the last.
file(TOUCH "${toolkit}/bin/nvcc.profile") # Or falx++ would take this nvcc for a wrapper, and ask it, and so itself.
foreach(folder falx sycl)
  file(CREATE_LINK ../../../../include/${folder} "${cuda_headers}/${folder}" SYMBOLIC)
endforeach()

get_target_property(abi falx SOVERSION)
foreach(name libfalx.so libfalx.so.${abi} libfalx-cuda.so libfalx-cuda.so.${abi})
  file(CREATE_LINK ../../../../lib/${name} "${toolkit}/lib64/${name}" SYMBOLIC)
endforeach()
# A linker takes each of these texts for a library.
foreach(name libcudart.so libcudart_static.a libcudadevrt.a libcublas.so libcublasLt.so libcurand.so libculibos.a libcuda.so)
  file(CONFIGURE OUTPUT "${toolkit}/lib64/${name}" CONTENT "INPUT(libfalx-cuda.so libfalx.so)\n")
endforeach()

# falx_cuda_header(TARGET NAME...) makes each NAME include TARGET. Many of CUDA's headers are parts of another.
function(falx_cuda_header target)
  foreach(name IN LISTS ARGN)
    file(CONFIGURE OUTPUT "${cuda_headers}/${name}" CONTENT "#include <${target}>\n")
  endforeach()
endfunction()

file(GLOB_RECURSE own CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include/falx/cuda/include"
  "${PROJECT_SOURCE_DIR}/include/falx/cuda/include/*")
foreach(name IN LISTS own)
  falx_cuda_header(falx/cuda/include/${name} ${name})
endforeach()

falx_cuda_header(cuda_runtime.h builtin_types.h channel_descriptor.h cuda_profiler_api.h cuda_texture_types.h
  device_atomic_functions.h device_functions.h device_launch_parameters.h device_types.h driver_functions.h
  driver_types.h host_defines.h math_functions.h surface_functions.h texture_fetch_functions.h texture_types.h
  vector_functions.h vector_types.h cuda_device_runtime_api.h cuda_pipeline.h cuda_pipeline_primitives.h
  cuda_surface_types.h crt/host_defines.h host_config.h sm_20_atomic_functions.h sm_30_intrinsics.h
  sm_60_atomic_functions.h sm_61_intrinsics.h surface_types.h texture_indirect_functions.h)
falx_cuda_header(cooperative_groups.h cooperative_groups/memcpy_async.h cooperative_groups/reduce.h
  cooperative_groups/scan.h)
falx_cuda_header(cub/cub.cuh cub/block/block_load.cuh cub/block/block_reduce.cuh cub/block/block_scan.cuh
  cub/block/block_store.cuh cub/warp/warp_reduce.cuh cub/warp/warp_scan.cuh cub/util_allocator.cuh cub/util_type.cuh)
foreach(name merge_sort radix_sort reduce run_length_encode scan segmented_reduce select)
  falx_cuda_header(cub/cub.cuh cub/device/device_${name}.cuh)
endforeach()
foreach(name adjacent_difference binary_search complex copy count device_free device_malloc device_ptr
             detail/type_traits device_reference device_vector distance equal execution_policy extrema fill find
             for_each functional gather generate host_vector inner_product iterator/constant_iterator
             iterator/counting_iterator iterator/discard_iterator iterator/iterator_traits
             iterator/permutation_iterator iterator/reverse_iterator iterator/transform_iterator iterator/zip_iterator
             logical memory merge mismatch pair partition random random/linear_congruential_engine
             random/normal_distribution random/uniform_int_distribution random/uniform_real_distribution reduce remove
             replace reverse scan scatter sequence sort swap system/cuda/error system/cuda/execution_policy
             system_error tabulate transform transform_reduce transform_scan tuple unique version zip_function)
  falx_cuda_header(falx/cuda/include/thrust.h thrust/${name}.h)
endforeach()
falx_cuda_header(cublas_v2.h cublas_api.h library_types.h)
falx_cuda_header(cuda_fp16.h cuda_fp16.hpp)
falx_cuda_header(curand_kernel.h curand.h)
falx_cuda_header(nvToolsExt.h nvtx3/nvToolsExt.h)
falx_cuda_header(falx/cuda/names/synchronisation.hpp cuda/atomic cuda/barrier)
falx_cuda_header(falx/cuda/names/pipelines.hpp cuda/pipeline)

# NVIDIA's own would compile, and then work on streams that know nothing of Falx's.
foreach(name cublas.h cublasLt.h cublasXt.h cudnn.h cufft.h cufftXt.h cusolverDn.h cusolverSp.h cusparse.h
             cusparse_v2.h cutensor.h nccl.h npp.h nvjpeg.h nvrtc.h)
  file(CONFIGURE OUTPUT "${cuda_headers}/${name}"
    CONTENT "#error \"Falx has no ${name} for --falx-cuda=portable; build this file with --falx-cuda=native\"\n")
endforeach()

# libcu++'s copy of the standard library is the standard library.
foreach(name array atomic bit cassert cfloat chrono climits cmath complex cstddef cstdint cstdlib functional
             limits optional span tuple type_traits utility)
  file(CONFIGURE OUTPUT "${cuda_headers}/cuda/std/${name}"
    CONTENT "#include <${name}>\nnamespace cuda::std {\nusing namespace ::std;\n}\n")
endforeach()
