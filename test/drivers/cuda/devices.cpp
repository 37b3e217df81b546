// The mock's entry points for devices, contexts and modules.
#include "machine.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>

using namespace mock_cuda;

namespace {

constexpr int max_shared_bytes = 99 << 10;

struct error_words {
  int code;
  const char *name;
  const char *text;
};

constexpr error_words errors[] = {
    {1, "CUDA_ERROR_INVALID_VALUE", "invalid argument"},
    {2, "CUDA_ERROR_OUT_OF_MEMORY", "out of memory"},
    {100, "CUDA_ERROR_NO_DEVICE", "no CUDA-capable device is detected"},
    {222, "CUDA_ERROR_UNSUPPORTED_PTX_VERSION",
     "the provided PTX was compiled with an unsupported toolchain"},
    {700, "CUDA_ERROR_ILLEGAL_ADDRESS", "an illegal memory access was encountered"},
};

/// By the numbers of `CUdevice_attribute`.
constexpr std::pair<int, int> attributes[] = {{1, 1024},       {2, 1024}, {3, 1024}, {4, 64},
                                              {13, 1'500'000}, {16, 4},   {32, 0},   {38, 4 << 20},
                                              {75, 9},         {76, 0},   {86, 0},   {97, max_shared_bytes}};

int setting(const char *name, int fallback) {
  const char *value = std::getenv(name);
  return value ? static_cast<int>(std::strtol(value, nullptr, 10)) : fallback;
}

CUctx_st &context_of(int gpu) {
  require(gpu >= 0 && gpu < std::ssize(state().contexts), "the device must exist");
  return state().contexts[gpu];
}

const error_words &words_for(status code) {
  for (const error_words &known : errors)
    if (status{known.code} == code)
      return known;
  throw refusal{status{invalid_value}};
}

} // namespace

status cuInit(unsigned flags) {
  return call(__func__, needs::nothing, [&] {
    require(flags == 0, "the flags must be 0");
    machine &all = state();
    if (all.started)
      return;
    for (int gpu = 0; gpu < setting("MOCK_CUDA_GPUS", 1); ++gpu) {
      CUctx_st &context = all.contexts.emplace_back(CUctx_st{gpu});
      all.streams.insert(context.default_stream = new CUstream_st{&context});
    }
    if (all.contexts.empty())
      throw refusal{status::no_device};
    all.started = true;
    std::atexit(shut_down);
  });
}

status cuDriverGetVersion(int *version) {
  return call(__func__, needs::nothing, [&] { *version = setting("MOCK_CUDA_VERSION", 13000); });
}

status cuGetErrorName(status code, const char **name) {
  return call(__func__, needs::nothing, [&] { *name = words_for(code).name; });
}

status cuGetErrorString(status code, const char **text) {
  return call(__func__, needs::nothing, [&] { *text = words_for(code).text; });
}

status cuDeviceGetCount(int *count) {
  return call(__func__, needs::driver, [&] { *count = static_cast<int>(state().contexts.size()); });
}

status cuDeviceGet(int *gpu, int index) {
  return call(__func__, needs::driver, [&] { *gpu = context_of(index).gpu; });
}

status cuDeviceGetName(char *name, int room, int gpu) {
  return call(__func__, needs::driver,
              [&] { std::snprintf(name, room, "Mock GPU %d", context_of(gpu).gpu); });
}

status cuDeviceTotalMem_v2(std::size_t *bytes, int gpu) {
  return call(__func__, needs::driver, [&] { context_of(gpu), *bytes = memory_bytes; });
}

status cuDeviceGetAttribute(int *value, device_attribute attribute, int gpu) {
  return call(__func__, needs::driver, [&] {
    context_of(gpu);
    if (attribute == device_attribute{89}) {
      *value = setting("MOCK_CUDA_CONCURRENT_ACCESS", 1);
      return;
    }
    for (const auto &[number, answer] : attributes)
      if (device_attribute{number} == attribute) {
        *value = answer;
        return;
      }
    require(false, "the mock must know the attribute");
  });
}

status cuDevicePrimaryCtxRetain(CUctx_st **context, int gpu) {
  return call(__func__, needs::gpu, [&] { (*context = &context_of(gpu))->retained = true; });
}

status cuDevicePrimaryCtxGetState(int gpu, unsigned *flags, int *active) {
  return call(__func__, needs::driver, [&] { *flags = 0, *active = context_of(gpu).retained; });
}

status cuCtxGetCurrent(CUctx_st **context) {
  return call(__func__, needs::driver, [&] { *context = current_context(); });
}

status cuCtxSetCurrent(CUctx_st *context) {
  return call(__func__, needs::driver, [&] {
    require(!context || context->retained, "the context must be retained");
    current_context() = context;
  });
}

status cuModuleLoadDataEx(CUmod_st **module, const void *code, unsigned, jit_option *, void **) {
  return call(__func__, needs::context, [&] {
    const bool is_mock = std::strcmp(static_cast<const char *>(code), "mock") == 0;
    *module = new CUmod_st{{current_context(), is_mock ? static_cast<const image *>(code) : nullptr}};
    state().modules.insert(*module);
  });
}

status cuModuleUnload(CUmod_st *module) {
  return call(__func__, needs::context, [&] {
    require(state().modules.erase(module) == 1, "the module must be loaded");
    delete module;
  });
}

status cuModuleGetFunction(CUfunc_st **function, CUmod_st *module, const char *) {
  return call(__func__, needs::context, [&] {
    require(state().modules.contains(module), "the module must be loaded");
    require(module->function.context == current_context(), "the module's context must be current");
    *function = &module->function;
  });
}

status cuFuncGetAttribute(int *value, function_attribute attribute, CUfunc_st *) {
  return call(__func__, needs::context,
              [&] { *value = attribute == function_attribute::max_threads_per_block ? 1024 : 0; });
}

status cuFuncSetAttribute(CUfunc_st *function, function_attribute attribute, int value) {
  return call(__func__, needs::context, [&] {
    require(attribute == function_attribute::max_dynamic_shared_bytes && value <= max_shared_bytes,
            "only shared memory can be set, up to the device's limit");
    function->max_shared_bytes = value;
  });
}

status cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunc_st *, int threads, std::size_t) {
  return call(__func__, needs::context, [&] {
    require(threads > 0, "a block has threads");
    *blocks = std::min(32, 2048 / threads);
  });
}
