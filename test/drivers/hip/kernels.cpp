// The mock's entry points for modules, their functions and launches. The rules are those of ROCm 6.2's
// source.
#include "amdgpu.hpp"
#include "mock_hip.hpp"

#include <algorithm>
#include <cstring>

// NOLINTBEGIN(readability-identifier-naming)
struct ihipModuleSymbol_t {
  CUctx_st *context;
  std::shared_ptr<amdgpu::kernel> code; ///< A launch may outlive its module.
};

struct ihipModule_t {
  std::vector<ihipModuleSymbol_t> functions;
};
// NOLINTEND(readability-identifier-naming)

namespace falx::runtime::hip {
namespace {

using mock_cuda::require;

int blocks_in_unit(const amdgpu::kernel &code, std::size_t threads, std::size_t shared_bytes) {
  return static_cast<int>(std::min<std::size_t>(
      {8, 2048 / threads,
       mock_shared_bytes / std::max<std::size_t>(code.static_shared_bytes + shared_bytes, 1)}));
}

std::span<const std::byte> reachable_memory(const void *address) {
  const ptx::region found = mock_cuda::find_memory(reinterpret_cast<std::uintptr_t>(address));
  return {reinterpret_cast<const std::byte *>(found.start), found.bytes};
}

void check_shape(const amdgpu::launch &request) {
  const auto &grid = request.grid, &block = request.block;
  const std::uint64_t threads = std::uint64_t{block[0]} * block[1] * block[2];
  require(std::uint64_t{grid[0]} * block[0] - 1 < UINT32_MAX && grid[1] - 1 < 65536 && grid[2] - 1 < 65536,
          "the grid must be in its limits");
  require(threads - 1 < request.code.max_threads, "the block must be in the function's limit");
  require(request.code.static_shared_bytes + request.dynamic_shared_bytes <= mock_shared_bytes,
          "the shared memory must fit");
  const std::uint64_t resident =
      mock_cuda::multiprocessors * blocks_in_unit(request.code, threads, request.dynamic_shared_bytes);
  require(!request.is_cooperative || std::uint64_t{grid[0]} * grid[1] * grid[2] <= resident,
          "all blocks must be resident at once");
}

void enqueue_kernel(const ihipModuleSymbol_t &function, amdgpu::extent grid, amdgpu::extent block,
                    unsigned shared_bytes, ihipStream_t *handle, void **parameters, bool is_cooperative) {
  static const int seed = mock_cuda::setting("MOCK_CUDA_SEED", 0);
  CUstream_st &stream = mock_cuda::stream_of(to_cuda(handle));
  require(stream.context == function.context, "the function and the stream must be of one device");
  amdgpu::launch request{.code = *function.code,
                         .grid = grid,
                         .block = block,
                         .dynamic_shared_bytes = shared_bytes,
                         .parameters = {},
                         .is_cooperative = is_cooperative,
                         .seed = 7919U * seed + ++mock_cuda::state().launches,
                         .stack_limit = std::min<std::size_t>(stream.context->stack_bytes, 16 << 10),
                         .find_memory = reachable_memory,
                         .allocate = mock_cuda::allocate_in_heap,
                         .free = mock_cuda::free_in_heap};
  check_shape(request);
  for (const amdgpu::parameter &each : request.code.parameters) {
    request.parameters.resize(each.offset + each.bytes);
    std::memcpy(&request.parameters[each.offset], *parameters++, each.bytes);
  }
  mock_cuda::enqueue(stream, [request = std::move(request), code = function.code] {
    mock_cuda::add_to_log("launch " + code->name);
    amdgpu::run(request);
  });
}

} // namespace

status hipModuleLoadData(ihipModule_t **module, const void *image) {
  return on_device(__func__, [&] {
    amdgpu::code_object object = amdgpu::read_code_object(image);
    require(object.architecture == mock_architecture(), "the code object must be for this GPU");
    *module = new ihipModule_t;
    for (amdgpu::kernel &code : object.kernels) {
      mock_cuda::add_to_log("entry " + code.name);
      (*module)->functions.push_back(
          {mock_cuda::current_context(), std::make_shared<amdgpu::kernel>(std::move(code))});
    }
  });
}

status hipModuleUnload(ihipModule_t *module) {
  return on_device(__func__, [&] { delete module; });
}

status hipModuleGetFunction(ihipModuleSymbol_t **function, ihipModule_t *module, const char *name) {
  return on_device(__func__, [&] {
    const auto found =
        std::ranges::find_if(module->functions, [&](const auto &each) { return each.code->name == name; });
    require(found != module->functions.end(), "the module must have the function");
    require(found->context == mock_cuda::current_context(), "the module's device must be current");
    *function = &*found;
  });
}

status hipFuncGetAttribute(int *value, function_attribute attribute, ihipModuleSymbol_t *function) {
  return on_device(__func__, [&] {
    require(function->context == mock_cuda::current_context(), "the function's device must be current");
    const amdgpu::kernel &code = *function->code;
    *value =
        static_cast<int>(attribute == function_attribute::max_threads_per_block ? code.max_threads
                         : attribute == function_attribute::static_shared_bytes ? code.static_shared_bytes
                                                                                : code.stack_bytes);
  });
}

status hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, ihipModuleSymbol_t *function,
                                                          int threads, std::size_t shared_bytes) {
  return on_device(__func__, [&] {
    require(threads > 0, "a block has threads");
    *blocks = blocks_in_unit(*function->code, threads, shared_bytes);
  });
}

status hipModuleLaunchKernel(ihipModuleSymbol_t *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                             unsigned x, unsigned y, unsigned z, unsigned shared_bytes, ihipStream_t *stream,
                             void **parameters, void **extra) {
  return on_device(__func__, [&] {
    require(parameters && !extra, "the parameters come in one way");
    enqueue_kernel(*function, {grid_x, grid_y, grid_z}, {x, y, z}, shared_bytes, stream, parameters, false);
  });
}

status hipModuleLaunchCooperativeKernel(ihipModuleSymbol_t *function, unsigned grid_x, unsigned grid_y,
                                        unsigned grid_z, unsigned x, unsigned y, unsigned z,
                                        unsigned shared_bytes, ihipStream_t *stream, void **parameters) {
  return on_device(__func__, [&] {
    enqueue_kernel(*function, {grid_x, grid_y, grid_z}, {x, y, z}, shared_bytes, stream, parameters, true);
  });
}

} // namespace falx::runtime::hip
