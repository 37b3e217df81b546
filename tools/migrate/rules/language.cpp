// Qualifiers, built-in variables, vector types, barriers and fences.
#include "common/text.hpp"
#include "migrate/rules/rule.hpp"

namespace falx::migrate {

void add_language(rule_table &table) {
  table.rename("__global__ __device__ __host__ __shared__ __constant__ __managed__ __grid_constant__", "",
               macro);
  table.rewrite("__launch_bounds__ __maxnreg__", "", macro);
  table.rename("__forceinline__", "inline", macro);
  table.rename("__noinline__", "__attribute__((noinline))");
  table.rewrite("__align__ __builtin_align__", "__attribute__((aligned($0)))", macro);
  table.rename("__inline_hint__ CUDART_CB CUDARTAPI", "");
  table.rename("__CUDACC__ __NVCC__", "SYCL_LANGUAGE_VERSION", macro);
  table.rename("CUDA_VERSION CUDART_VERSION", "CU_VERSION", macro);
  table.rename("__CUDACC_VER_MAJOR__", "(CU_VERSION / 1000)", macro);
  table.rename("__CUDACC_VER_MINOR__", "(CU_VERSION / 10 % 100)", macro);
  table.keep("__CUDA_ARCH__"); // What it becomes depends on its place.

  table.rename("printf", "cu::experimental::printf", common_word | device_only);
  table.rename("__trap", "__builtin_trap");
  table.rewrite("__ldg __ldca __ldcs __ldlu", "(*%0)");
  table.rewrite("__stwb __stcs __stcg", "void(*%0 = $1)");
  table.rewrite("__nanosleep", "static_cast<void>($0)"); // It promises no least time.

  const std::string fence = "sycl::atomic_fence(sycl::memory_order::seq_cst, sycl::memory_scope::";
  table.rewrite("__threadfence_block", fence + "work_group)");
  table.rewrite("__threadfence", fence + "device)");
  table.rewrite("__threadfence_system", fence + "system)");

  table.keep("malloc free", common_word | device_only);
  table.caution("malloc", "Falx has it in a kernel, but SYCL 2020 does not");
  table.use_part("names/memory.hpp");
  table.rewrite("clock", "clock_t(clock64())", common_word | device_only);

  table.use_part("vectors");
  table.keep("dim3 dim3::*");
  for (const std::string &element :
       tools::split("char uchar short ushort int uint long ulong longlong ulonglong float double", " "))
    for (const char *size : {"1", "2", "3", "4"})
      table.keep(element + size + " make_" + element + size + " " + element + size + "::*");

  table.use_part("indices");
  table.rename("threadIdx", "cu::local_id()");
  table.rename("blockIdx", "cu::group_id()");
  table.rename("blockDim", "cu::local_range()");
  table.rename("gridDim", "cu::group_range()");
  table.rewrite("__syncthreads", "sycl::group_barrier(cu::work_group())");

  table.use_part("barriers");
  table.rename("__syncthreads_count", "cu::barrier_count");
  table.rename("__syncthreads_or", "cu::barrier_any");
  table.rename("__syncthreads_and", "cu::barrier_all");
}

} // namespace falx::migrate
