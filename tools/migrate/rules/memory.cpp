// Allocations, copies and symbols.
#include "migrate/rules/rule.hpp"

namespace falx::migrate {

void add_memory(rule_table &table) {
  table.use_part("memory");
  table.rename("cudaMalloc", "cu::malloc_device", throws);
  table.rewrite("cudaMallocAsync", "cu::malloc_device($0, $1)", throws);
  table.rewrite("cudaMallocHost cudaHostAlloc", "cu::malloc_host($0, $1)", throws);
  table.rewrite("cudaMallocManaged", "cu::malloc_shared($0, $1)", throws);
  table.rename("cudaMallocPitch", "cu::malloc_pitched", throws);
  table.rename("cudaMalloc3D", "cu::malloc_3d", throws);
  table.rename("cudaExtent", "cu::extent");
  table.rewrite("make_cudaExtent", "cu::extent{$0, $1, $2}", to_parameters);
  table.rename("cudaPitchedPtr", "cu::pitched_pointer");
  table.keep("cudaExtent::* cudaPitchedPtr::* cudaMemLocation::*");
  table.rename("cudaMemLocation", "cu::location");
  table.rename("cudaMemLocationTypeDevice", "1");
  table.rename("cudaMemLocationTypeHost", "2");
  table.rename("cudaMemPool_t", "cu::pool");
  table.rewrite("cudaDeviceGetDefaultMemPool cudaDeviceGetMemPool", "void(*%0 = {})", throws);
  table.rename("cudaFree cudaFreeHost", "cu::deallocate");
  table.rewrite("cudaFreeAsync", "cu::deallocate($0)");
  table.rewrite("cudaHostGetDevicePointer", "cu::device_pointer($0, $1)", throws);
  table.rename("cudaHostAllocDefault cudaHostAllocPortable cudaHostAllocMapped cudaHostAllocWriteCombined",
               "0");

  table.rename("cudaMemcpyKind", "cu::copy_kind");
  table.rename("cudaMemcpyHostToHost", "cu::host_to_host");
  table.rename("cudaMemcpyHostToDevice", "cu::host_to_device");
  table.rename("cudaMemcpyDeviceToHost", "cu::device_to_host");
  table.rename("cudaMemcpyDeviceToDevice", "cu::device_to_device");
  table.rename("cudaMemcpyDefault", "cu::any_direction");
  table.rewrite("cudaMemcpy", "cu::queue().memcpy($0, $1, $2).wait()", throws);
  table.rewrite("cudaMemcpyPeer", "cu::queue().memcpy($0, $2, $4).wait()", throws);
  table.rewrite("cudaMemcpyAsync", "cu::memcpy_async($0, $1, $2, $4?)", throws);
  table.rewrite("cudaMemcpyPeerAsync", "cu::memcpy_async($0, $2, $4, $5?)", throws);
  table.rewrite("cudaMemcpy2D", "cu::memcpy_2d($0, $1, $2, $3, $4, $5)", throws);
  table.rewrite("cudaMemcpy2DAsync", "cu::memcpy_2d_async($0, $1, $2, $3, $4, $5, $7?)", throws);
  table.rename("cudaMemset", "cu::memset_1d", throws);
  table.rewrite("cudaMemsetAsync", "cu::queue($3?).memset($0, $1, $2)", throws);
  table.rename("cudaMemset2D", "cu::memset_2d", throws);
  table.rename("cudaMemset2DAsync", "cu::memset_2d_async", throws);
}

void add_symbols(rule_table &table, const std::string &queue_of) {
  table.use_part("symbols");
  table.rewrite("cudaMemcpyToSymbol cudaMemcpyFromSymbol", "cu::queue().memcpy($0, $1, $2, $3?).wait()",
                throws);
  table.rewrite("cudaMemcpyToSymbolAsync cudaMemcpyFromSymbolAsync",
                queue_of + "($5?).memcpy($0, $1, $2, $3).wait()", throws);
  table.rewrite("cudaGetSymbolAddress", "cu::symbol_address($0, [] { return &%1.get(); })", throws);
  table.rewrite("cudaGetSymbolSize", "void(*%0 = sizeof(%1.get()))", throws);
}

} // namespace falx::migrate
