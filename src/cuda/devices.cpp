#include "program.hpp"
#include "streams.hpp"

#include <falx/cuda/api/devices.hpp>
#include <falx/cuda/host/devices.hpp>

#include <set>
#include <sstream>

using namespace falx::cu;

namespace {

sycl::device device_numbered(int number) {
  require(number >= 0 && std::size_t(number) < runtime().devices.size(), cudaErrorInvalidDevice);
  return runtime().devices[number];
}

/// Another device passes for the GPU that the kernels were written for.
void add_capability(cudaDeviceProp &p, const sycl::device &asked) {
  const bool is_nvidia = is_nvidias(asked);
  if (is_nvidia) {
    char point = 0;
    std::istringstream(asked.get_info<sycl::info::device::version>()) >> p.major >> point >> p.minor;
  } else if (program_architecture() != 0) {
    p.major = program_architecture() / 100;
    p.minor = program_architecture() / 10 % 10;
  }
  const bool is_compute_card = p.minor == 0 && p.major != 12;
  p.maxThreadsPerMultiProcessor = is_compute_card || !is_nvidia ? 2048 : p.major == 7 ? 1024 : 1536;
  p.maxBlocksPerMultiProcessor = is_compute_card || !is_nvidia ? 32 : 16;
  p.regsPerBlock = p.regsPerMultiprocessor = 65536;
}

void add_image_limits(cudaDeviceProp &p, const sycl::device &asked) {
  namespace info = sycl::info::device;
  p.textureAlignment = p.surfaceAlignment = 256;
  p.texturePitchAlignment = 32;
  p.maxTexture1D = p.maxTexture1DLayered[0] = int(asked.get_info<info::image2d_max_width>());
  p.maxTexture1DLinear = int(asked.get_info<experimental::info::device::max_image_linear_width>());
  p.maxTexture2D[0] = p.maxTexture2DLayered[0] = p.maxTexture1D;
  p.maxTexture2D[1] = p.maxTexture2DLayered[1] = int(asked.get_info<info::image2d_max_height>());
  p.maxTexture3D[0] = int(asked.get_info<info::image3d_max_width>());
  p.maxTexture3D[1] = int(asked.get_info<info::image3d_max_height>());
  p.maxTexture3D[2] = int(asked.get_info<info::image3d_max_depth>());
  p.maxTexture1DLayered[1] = p.maxTexture2DLayered[2] = 2048;
  // One kind of image serves as texture and as surface.
  p.maxSurface1D = p.maxTexture1DMipmap = p.maxTexture1D;
  for (int *plane : {p.maxSurface2D, p.maxTexture2DMipmap, p.maxTexture2DLinear, p.maxTexture2DGather})
    std::copy_n(p.maxTexture2D, 2, plane);
  p.maxTexture2DLinear[2] = int(asked.get_info<experimental::info::device::max_image_linear_row_pitch>());
  for (int *volume : {p.maxSurface3D, p.maxTexture3DAlt})
    std::copy_n(p.maxTexture3D, 3, volume);
  std::copy_n(p.maxTexture1DLayered, 2, p.maxSurface1DLayered);
  std::copy_n(p.maxTexture2DLayered, 3, p.maxSurface2DLayered);
  p.maxTextureCubemap = p.maxSurfaceCubemap = p.maxTexture3D[0];
  for (int *cubes : {p.maxTextureCubemapLayered, p.maxSurfaceCubemapLayered})
    cubes[0] = p.maxTextureCubemap, cubes[1] = p.maxTexture2DLayered[2] / 6 * 6;
}

void add_hardware(cudaDeviceProp &p, const sycl::device &asked) {
  namespace info = sycl::ext::intel::info::device;
  if (asked.has(sycl::aspect::ext_intel_memory_clock_rate))
    p.memoryClockRate = int(asked.get_info<info::memory_clock_rate>() * 1000);
  if (asked.has(sycl::aspect::ext_intel_memory_bus_width))
    p.memoryBusWidth = int(asked.get_info<info::memory_bus_width>());
  if (asked.has(sycl::aspect::ext_intel_device_info_uuid))
    std::copy_n(asked.get_info<info::uuid>().begin(), sizeof p.uuid, p.uuid.bytes);
  if (char colon = 0; asked.has(sycl::aspect::ext_intel_pci_address))
    std::istringstream(asked.get_info<info::pci_address>()) >> std::hex >> p.pciDomainID >> colon >>
        p.pciBusID >> colon >> p.pciDeviceID;
}

cudaDeviceProp properties_of(int number) {
  const sycl::device asked = device_numbered(number);
  cudaDeviceProp p{};
  fill_properties(p, asked);
  p.totalConstMem = 64 << 10;
  p.memPitch = INT_MAX;
  p.maxThreadsDim[2] = std::min(p.maxThreadsDim[2], 64);
  p.deviceOverlap = p.asyncEngineCount = p.concurrentKernels = p.cooperativeLaunch = 1;
  p.computePreemptionSupported = p.globalL1CacheSupported = p.localL1CacheSupported = 1;
  p.singleToDoublePrecisionPerfRatio = 2;
  p.hostRegisterSupported = p.canUseHostPointerForRegisteredMem = p.pageableMemoryAccess;
  p.pageableMemoryAccessUsesHostPageTables = asked.has(sycl::aspect::cpu) ? p.pageableMemoryAccess : 0;
  add_capability(p, asked);
  add_hardware(p, asked);
  if (asked.has(sycl::aspect::ext_oneapi_bindless_images))
    add_image_limits(p, asked);
  return p;
}

int attribute_of(const cudaDeviceProp &p, cudaDeviceAttr attribute) {
  switch (attribute) {
#define FALX_CUDA_CASE(type, member, name)                                                                   \
  case cudaDevAttr##name:                                                                                    \
    return int(p.member);
    FALX_CUDA_PROPERTIES(FALX_CUDA_CASE)
  default:
    require(attribute <= cudaDevAttrMaxGridDimZ);
    return attribute < cudaDevAttrMaxGridDimX ? p.maxThreadsDim[attribute] : p.maxGridSize[attribute % 3];
  }
}

struct peer_pairs {
  std::mutex mutex;
  std::set<std::pair<int, int>> enabled;
};

/// Falx takes these from the environment, when a kernel first needs them.
struct limit_setting {
  const char *variable;
  std::size_t unit, usual;
};

limit_setting setting_for(cudaLimit limit) {
  require(limit == cudaLimitStackSize || limit == cudaLimitMallocHeapSize, cudaErrorUnsupportedLimit);
  return limit == cudaLimitStackSize ? limit_setting{"FALX_GPU_STACK_KB", 1 << 10, 8}
                                     : limit_setting{"FALX_GPU_HEAP_MB", 1 << 20, 8};
}

} // namespace

inline namespace falx_cuda {

cudaError_t cudaGetDeviceCount(int *count) {
  *count = 0;
  return api_call([&] { count_devices(count); }) == cudaSuccess ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaGetDevice(int *device) {
  return api_call([&] { get_device(device); });
}

cudaError_t cudaSetDevice(int device) {
  return api_call([&] {
    device_numbered(device);
    set_device(device);
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
  return api_call([&] { *properties = properties_of(device); });
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
  return api_call([&] {
    thread_local std::pair<int, cudaDeviceProp> latest{-1, {}}; // Programs ask before each launch.
    if (latest.first != device || device < 0)
      latest = {device, properties_of(device)};
    *value = attribute_of(latest.second, attribute);
  });
}

cudaError_t cudaMemGetInfo(std::size_t *available, std::size_t *total) {
  return api_call([&] {
    get_memory(available, total);
    if (device().has(sycl::aspect::ext_intel_free_memory))
      *available = device().get_info<sycl::ext::intel::info::device::free_memory>();
  });
}

cudaError_t cudaDeviceSynchronize() {
  return api_call([] { await(synchronize); });
}

cudaError_t cudaDeviceReset() {
  return api_call([] {
    await(synchronize);
    free_allocations();
    reset_device();
    queue(); // The variables get their first values now, since the host may read a managed one.
  });
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) {
  return api_call([&] {
    *can = device_numbered(device).ext_oneapi_can_access_peer(device_numbered(peer)) && device != peer;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
  return api_call([&] {
    require(device().ext_oneapi_can_access_peer(device_numbered(peer)), cudaErrorPeerAccessUnsupported);
    auto &pairs = lasting<peer_pairs>();
    const std::scoped_lock lock(pairs.mutex);
    require(pairs.enabled.emplace(current_device, peer).second, cudaErrorPeerAccessAlreadyEnabled);
    device().ext_oneapi_enable_peer_access(device_numbered(peer));
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return api_call([&] {
    auto &pairs = lasting<peer_pairs>();
    const std::scoped_lock lock(pairs.mutex);
    require(pairs.enabled.erase({current_device, peer}) != 0, cudaErrorPeerAccessNotEnabled);
    device().ext_oneapi_disable_peer_access(device_numbered(peer));
  });
}

cudaError_t cudaDeviceGetLimit(std::size_t *value, cudaLimit limit) {
  return api_call([&] {
    const limit_setting setting = setting_for(limit);
    const char *given = std::getenv(setting.variable);
    *value = (given ? std::strtoull(given, nullptr, 10) : setting.usual) * setting.unit;
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  return limit == cudaLimitPrintfFifoSize || limit == cudaLimitPersistingL2CacheSize
             ? cudaSuccess
             : api_call([&] {
                 const limit_setting setting = setting_for(limit);
                 const std::size_t units = std::max((value + setting.unit - 1) / setting.unit, setting.usual);
                 setenv(setting.variable, std::to_string(units).c_str(), /*replace=*/1);
               });
}

cudaError_t cudaRuntimeGetVersion(int *version) {
  return api_call([&] { *version = CU_VERSION; });
}

cudaError_t cudaDriverGetVersion(int *version) { return cudaRuntimeGetVersion(version); }
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

// The devices of a platform are alike.
cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp * /*wishes*/) { return cudaGetDevice(device); }

cudaError_t cudaDeviceGetPCIBusId(char *text, int length, int device) {
  return api_call([&] {
    const cudaDeviceProp p = properties_of(device);
    std::snprintf(text, length, "%04x:%02x:%02x.0", p.pciDomainID, p.pciBusID, p.pciDeviceID);
  });
}

cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) { return cudaSuccess; }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) { return cudaSuccess; }
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*banks*/) { return cudaSuccess; }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }

} // namespace falx_cuda
