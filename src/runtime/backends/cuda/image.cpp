#include "backends/cuda/image.hpp"

#include "backends/cuda/device.hpp"

#include <span>

namespace falx::runtime::cuda {
namespace {

/// Machine code runs on later GPUs of its own generation, and PTX on all later ones.
bool runs_on(const abi::variant &code, unsigned architecture) {
  if (code.runs_on == abi::target::cuda_function)
    return true;
  if (code.runs_on == abi::target::cubin && code.architecture / 10 != architecture / 10)
    return false;
  return (code.runs_on == abi::target::cubin || code.runs_on == abi::target::ptx) &&
         code.architecture <= architecture;
}

const abi::variant &choose_image(const gpu &device, const abi::kernel_descriptor &kernel) {
  if (const abi::variant *best = best_image(kernel, device.architecture()))
    return *best;
  const abi::compiled_kernel *compiled = kernel.compiled;
  std::string reason = "it was compiled in the library flow";
  if (compiled)
    reason = compiled->why_no_gpu ? compiled->why_no_gpu
                                  : "it was compiled only for newer GPUs; add cuda:sm_" +
                                        std::to_string(device.architecture()) + " to --falx-targets";
  fail(sycl::errc::kernel_not_supported,
       "the kernel %s has no code for %s, because %s; FALX_DEVICE=cpu runs it on the CPU",
       display_name(kernel).c_str(), device.specs.name.c_str(), reason.c_str());
}

CUmod_st *load_module(const abi::variant &code, const abi::kernel_descriptor &kernel) {
  char log[2048] = {};
  jit_option options[] = {jit_option::error_log, jit_option::error_log_bytes};
  void *values[] = {log, reinterpret_cast<void *>(sizeof log - 1)};
  CUmod_st *module = nullptr;
  const status result = driver.load_module(&module, code.code, std::size(options), options, values);
  if (result == status::success)
    return module;
  const char *remedy = result == status::unsupported_ptx_version
                           ? "; update the NVIDIA driver, or compile for an older architecture"
                           : "";
  fail(result == status::out_of_memory ? sycl::errc::memory_allocation : sycl::errc::build,
       "the CUDA driver failed while loading the kernel %s: %s%s%s%s", display_name(kernel).c_str(),
       describe(result).c_str(), remedy, log[0] ? "\n" : "", log);
}

CUfunc_st *ask_cuda_runtime(const abi::variant &code, const gpu &device) {
  void *function = (*static_cast<void *(*const *)()>(code.code))();
  if (!function)
    fail(sycl::errc::kernel_not_supported,
         "the CUDA runtime has no code of a kernel for %s; add cuda:sm_%u to --falx-targets, and check that "
         "the "
         "NVIDIA driver is as new as nvcc",
         device.specs.name.c_str(), device.architecture());
  return static_cast<CUfunc_st *>(function);
}

} // namespace

const abi::variant *best_image(const abi::kernel_descriptor &kernel, unsigned architecture) {
  // Images are listed newest first, and machine code before its PTX.
  if (kernel.compiled)
    for (const abi::variant &code : std::span(kernel.compiled->variants, kernel.compiled->variant_count))
      if (runs_on(code, architecture))
        return &code;
  return nullptr;
}

void entry::load() {
  const std::lock_guard lock(loading_);
  if (is_loaded_.load(std::memory_order_relaxed))
    return;
  const context::scope current(device_.primary_context());
  const std::string doing = std::string("loading the kernel entry ") + code_.symbol;
  if (module_)
    check(driver.find_function(&function_.handle, module_, code_.symbol), doing);
  else
    function_.handle = ask_cuda_runtime(code_, device_);
  const auto query = [&](function_attribute attribute) {
    int value = 0;
    check(driver.query_function(&value, attribute, function_.handle), doing);
    return static_cast<std::uint32_t>(value);
  };
  function_.max_threads = query(function_attribute::max_threads_per_block);
  function_.stack_bytes = query(function_attribute::stack_bytes);
  function_.declared_bytes = module_ ? 0 : query(function_attribute::static_shared_bytes);
  check(driver.configure_function(
            function_.handle, function_attribute::max_dynamic_shared_bytes,
            static_cast<int>(device_.specs.local_memory_bytes - function_.declared_bytes)),
        doing);

  constexpr std::uint32_t large = abi::range_block_size, small = large / 2;
  function_.range_threads = large;
  if (is_range_ && code_.items_per_thread == 1 &&
      ask_resident_blocks(small, 0) * small > ask_resident_blocks(large, 0) * large)
    function_.range_threads = small;
  is_loaded_.store(true, std::memory_order_release);
}

std::uint32_t entry::ask_resident_blocks(std::uint32_t threads, std::uint32_t shared_bytes) {
  if (threads > function_.max_threads || shared_bytes > device_.specs.local_memory_bytes)
    return 0;
  const context::scope current(device_.primary_context());
  int blocks = 0;
  check(driver.resident_blocks(&blocks, function_.handle, static_cast<int>(threads), shared_bytes),
        "asking for a kernel's occupancy");
  return blocks;
}

std::uint32_t entry::resident_blocks(std::uint32_t threads, std::uint32_t shared_bytes) {
  occupancy known = last_occupancy_.load(std::memory_order_relaxed);
  if (known.threads != threads || known.shared_bytes != shared_bytes) {
    loaded();
    known = {static_cast<std::uint16_t>(threads),
             static_cast<std::uint16_t>(ask_resident_blocks(threads, shared_bytes)), shared_bytes};
    last_occupancy_.store(known, std::memory_order_relaxed);
  }
  return known.blocks;
}

image::image(gpu &device, const abi::kernel_descriptor &kernel) : context_(device.primary_context()) {
  const abi::variant &first = choose_image(device, kernel);
  const context::scope current(context_);
  if (first.runs_on != abi::target::cuda_function)
    module_ = load_module(first, kernel);
  for (const abi::variant &code : std::span(kernel.compiled->variants, kernel.compiled->variant_count))
    if (code.code == first.code && code.architecture == first.architecture)
      entries_.push_back(
          std::make_unique<entry>(device, module_, code, kernel.kind == abi::kernel_kind::range));
}

image::~image() {
  const context::scope current(context_);
  if (module_)
    driver.unload_module(module_);
}

} // namespace falx::runtime::cuda
