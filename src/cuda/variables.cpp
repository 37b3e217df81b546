// `__device__` and `__constant__` variables. The plugin announces each, and kernels use it as a
// `device_global`.
#include "streams.hpp"

#include <falx/cuda/api/symbols.hpp>
#include <falx/cuda/host/memory.hpp>

#include <map>

using namespace falx::cu;

namespace {

struct variable {
  std::size_t bytes;
  const void *first_value; ///< Null for zeros.
  bool is_managed;         ///< Its address is then that of memory which the host and all devices share.
};

struct known_variables {
  std::mutex mutex;
  std::map<const void *, variable> by_address;
};

variable variable_at(const void *symbol) {
  auto &known = lasting<known_variables>();
  const std::scoped_lock lock(known.mutex);
  const auto found = known.by_address.find(symbol);
  require(found != known.by_address.end(), cudaErrorInvalidSymbol);
  return found->second;
}

/// Where the current device has these bytes of the variable.
void *on_device(const void *symbol, std::size_t offset, std::size_t bytes) {
  const std::size_t size = variable_at(symbol).bytes;
  require(offset <= size && bytes <= size - offset);
  if (variable_at(symbol).is_managed)
    return static_cast<char *>(const_cast<void *>(symbol)) + offset;
  void *address = nullptr;
  sycl::queue(context(), device()).submit([&](sycl::handler &cgh) {
    address = falx::runtime::global_address(falx::detail::group_of(cgh), symbol, size, offset, bytes);
  });
  return address;
}

void start_again(sycl::queue &target) {
  if (!runtime().states[current_device].was_reset)
    return;
  for (const auto [symbol, each] : std::map(lasting<known_variables>().by_address))
    if (void *address = on_device(symbol, 0, each.bytes); each.first_value)
      target.memcpy(address, each.first_value, each.bytes);
    else
      target.memset(address, 0, each.bytes);
  target.wait();
}

void add(const void *symbol, variable added) {
  auto &known = lasting<known_variables>();
  const std::scoped_lock lock(known.mutex);
  if (known.by_address.empty())
    initialisers().emplace_back(start_again);
  known.by_address[symbol] = added;
}

} // namespace

// The plugin has each unit call these as it is loaded.
#pragma GCC visibility push(default)

extern "C" void falx_cuda_add_variable(const void *symbol, std::size_t bytes, const void *first_value) {
  add(symbol, {bytes, first_value, false});
}

/// A device's copy of `address` starts as the host's is then.
extern "C" void falx_cuda_add_managed(void **address, std::size_t bytes, const void *first_value) {
  if (*address) // An inline variable is in several units.
    return;
  malloc_shared(address, bytes);
  first_value ? std::memcpy(*address, first_value, bytes) : std::memset(*address, 0, bytes);
  add(*address, {bytes, first_value, true});
}

#pragma GCC visibility pop

inline namespace falx_cuda {

cudaError_t cudaGetSymbolAddress(void **result, const void *symbol) {
  return api_call([&] { *result = on_device(symbol, 0, 0); });
}

cudaError_t cudaGetSymbolSize(std::size_t *bytes, const void *symbol) {
  return api_call([&] { *bytes = variable_at(symbol).bytes; });
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, std::size_t bytes,
                                    std::size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return api_call(
      [&] { require_success(cudaMemcpyAsync(on_device(symbol, offset, bytes), from, bytes, kind, stream)); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, std::size_t bytes, std::size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return api_call(
      [&] { require_success(cudaMemcpyAsync(to, on_device(symbol, offset, bytes), bytes, kind, stream)); });
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, std::size_t bytes, std::size_t offset,
                               cudaMemcpyKind kind) {
  return api_call([&] { require_success(cudaMemcpy(on_device(symbol, offset, bytes), from, bytes, kind)); });
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, std::size_t bytes, std::size_t offset,
                                 cudaMemcpyKind kind) {
  return api_call([&] { require_success(cudaMemcpy(to, on_device(symbol, offset, bytes), bytes, kind)); });
}

} // namespace falx_cuda
