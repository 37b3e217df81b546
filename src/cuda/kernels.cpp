#include "program.hpp"
#include "streams.hpp"

#include <falx/cuda/api/kernels.hpp>
#include <falx/cuda/names/library.hpp>

#include <map>

using namespace falx::cu;

namespace falx::cu {
namespace {

struct known_kernels {
  std::mutex mutex;
  std::map<const void *, const kernel_record *> by_address;
  int architecture = 0;
};

/// The kernels of a device share the counters of their grid barriers.
struct cooperative_turns {
  std::mutex mutex;
  std::map<int, sycl::event> latest;
};

const kernel_record &record_of(const void *address) {
  auto &known = lasting<known_kernels>();
  const std::scoped_lock lock(known.mutex);
  const auto found = known.by_address.find(address);
  require(found != known.by_address.end(), cudaErrorInvalidDeviceFunction);
  return *found->second;
}

sycl::kernel kernel_at(const void *address) {
  const sycl::kernel_id id = record_of(address).id();
  return sycl::get_kernel_bundle<sycl::bundle_state::executable>(context(), {device()}, {id}).get_kernel(id);
}

std::size_t most_shared_bytes() { return device().get_info<sycl::info::device::local_mem_size>(); }

std::size_t resident_blocks(const void *kernel, std::size_t threads, std::size_t shared_bytes) {
  using query = experimental::info::kernel_queue_specific::max_num_work_groups;
  return kernel_at(kernel).ext_oneapi_get_info<query>(queue(), sycl::range<3>(1, 1, threads), shared_bytes);
}

void check_limits(const launch_config &config) {
  const auto [grid, block, shared_bytes, stream] = config;
  const auto within = [](unsigned size, unsigned most) { return size - 1 < most; };
  require(within(block.x, 1024) && within(block.y, 1024) && within(block.z, 64) &&
              within(block.x * block.y * block.z, 1024) && within(grid.x, INT_MAX) && within(grid.y, 65535) &&
              within(grid.z, 65535),
          cudaErrorInvalidConfiguration);
}

} // namespace

__thread const launch_config *current_launch = nullptr;
std::size_t shared_padding = 0;

extern "C" [[gnu::visibility("default")]] void falx_cuda_pad_shared(std::size_t bytes) {
  shared_padding = std::max(shared_padding, bytes);
}

bool add_kernel(const kernel_record &record) {
  auto &known = lasting<known_kernels>();
  const std::scoped_lock lock(known.mutex);
  known.by_address[record.address] = &record;
  known.architecture = std::max(known.architecture, record.architecture);
  return true;
}

int program_architecture() { return lasting<known_kernels>().architecture; }

sycl::queue *queue_for_launch(const launch_config &config) {
  sycl::queue *target = nullptr;
  api_call([&] {
    check_limits(config);
    target = capture_of(config.stream) ? nullptr : &queue_of(config.stream);
  });
  return target;
}

void capture_launch(const void *kernel, const launch_config &config, void **arguments) {
  api_call([&] {
    check_limits(config);
    if (capture_point *point = capture_of(config.stream))
      add_captured(*point, cudaGraphNodeTypeKernel,
                   kernel_command({const_cast<void *>(kernel), config.grid, config.block,
                                   unsigned(config.shared_bytes), arguments, nullptr}));
  });
}

void report_launch(const sycl::exception &error) {
  std::fprintf(stderr, "falx: a kernel was not launched: %s\n", error.what());
  record(status(error.code() == sycl::errc::kernel_not_supported ? cudaErrorNoKernelImageForDevice
                                                                 : cudaErrorLaunchOutOfResources),
         "");
}

void refuse_plain_call() {
  std::fputs("falx: a __global__ function was called without <<<>>>\n", stderr);
  std::abort();
}

graph_command kernel_command(const cudaKernelNodeParams &launch) {
  using unit = std::max_align_t;
  const kernel_record &record = record_of(launch.func);
  auto copies = std::make_shared<std::vector<std::vector<unit>>>();
  std::vector<void *> addresses;
  for (const std::size_t *bytes = record.argument_bytes; *bytes != 0; ++bytes) {
    require(launch.kernelParams);
    const void *given = launch.kernelParams[addresses.size()];
    addresses.push_back(std::memcpy(copies->emplace_back(*bytes / sizeof(unit) + 1).data(), given, *bytes));
  }
  return [launch, copies, addresses](cudaStream_t stream) mutable {
    return cudaLaunchKernel(launch.func, launch.gridDim, launch.blockDim, addresses.data(),
                            launch.sharedMemBytes, stream);
  };
}

} // namespace falx::cu

inline namespace falx_cuda {

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             std::size_t shared_bytes, cudaStream_t stream) {
  return api_call([&] {
    const kernel_record &record = record_of(kernel);
    const status earlier = get_last_error();
    launch_scope(grid, block, shared_bytes, stream), record.call(kernel, arguments);
    require_success(cudaPeekAtLastError());
    last_failure().pending = earlier;
  });
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        std::size_t shared_bytes, cudaStream_t stream) {
  return api_call([&] {
    check_limits({grid, block, shared_bytes, stream});
    require(std::size_t{grid.x} * grid.y * grid.z <=
                resident_blocks(kernel, std::size_t{block.x} * block.y * block.z, shared_bytes),
            cudaErrorCooperativeLaunchTooLarge);
    if (capture_of(stream))
      return require_success(cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream));
    auto &turns = lasting<cooperative_turns>();
    const std::scoped_lock lock(turns.mutex);
    queue_of(stream).ext_oneapi_submit_barrier({turns.latest[current_device]});
    require_success(cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream));
    turns.latest[current_device] = queue_of(stream).ext_oneapi_submit_barrier();
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel, void **arguments) {
  const bool cooperates = std::any_of(config->attrs, config->attrs + config->numAttrs, [](const auto &each) {
    return each.id == cudaLaunchAttributeCooperative && each.val.cooperative;
  });
  using launcher = cudaError_t (*)(const void *, dim3, dim3, void **, std::size_t, cudaStream_t);
  return (cooperates ? launcher(cudaLaunchCooperativeKernel) : launcher(cudaLaunchKernel))(
      kernel, config->gridDim, config->blockDim, arguments, config->dynamicSmemBytes, config->stream);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
  return api_call([&] {
    namespace info = sycl::info::kernel_device_specific;
    const kernel_record &record = record_of(kernel);
    const sycl::kernel loaded = kernel_at(kernel);
    *attributes = {};
    attributes->sharedSizeBytes = record.shared_bytes();
    attributes->localSizeBytes = loaded.get_info<info::private_mem_size>(device());
    attributes->maxThreadsPerBlock =
        int(std::min<std::size_t>(loaded.get_info<info::work_group_size>(device()), 1024));
    attributes->ptxVersion = attributes->binaryVersion = record.architecture / 10;
    attributes->maxDynamicSharedSizeBytes = int(most_shared_bytes() - attributes->sharedSizeBytes);
  });
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
  // A launch may always take all that the device has.
  return api_call([&] {
    require(attribute != cudaFuncAttributeMaxDynamicSharedMemorySize ||
            record_of(kernel).shared_bytes() + value <= most_shared_bytes());
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int threads,
                                                          std::size_t shared_bytes) {
  return api_call([&] {
    require(threads > 0);
    *blocks = int(resident_blocks(kernel, threads, shared_bytes) /
                  device().get_info<sycl::info::device::max_compute_units>());
  });
}

} // namespace falx_cuda
