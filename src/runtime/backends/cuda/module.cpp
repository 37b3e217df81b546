#include "backends/cuda/module.hpp"

#include "backends/cuda/provisions.hpp"

namespace falx::runtime::cuda {
namespace {

class cuda_module final : public gpu::module {
public:
  /// Without a handle, the code is nvcc's, and the CUDA runtime has loaded it.
  cuda_module(context &owner, const gpu::device &device, const abi::kernel_descriptor &kernel,
              CUmod_st *handle)
      : context_(owner), device_(device), kernel_(kernel), handle_(handle) {
    is_foreign = handle == nullptr;
  }
  cuda_module(const cuda_module &) = delete;
  cuda_module &operator=(const cuda_module &) = delete;
  ~cuda_module() override {
    const context::scope current(context_);
    if (handle_)
      driver.unload_module(handle_);
  }

  std::unique_ptr<gpu::function> find(const abi::variant &code) override {
    const context::scope current(context_);
    const std::string doing = std::string("loading the kernel entry ") + code.symbol;
    CUfunc_st *handle = is_foreign ? ask_cuda_runtime(code) : nullptr;
    if (!is_foreign)
      check(driver.find_function(&handle, handle_, code.symbol), doing);
    const auto query = [&](function_attribute attribute) {
      int value = 0;
      check(driver.query_function(&value, attribute, handle), doing);
      return static_cast<std::uint32_t>(value);
    };
    auto found = std::make_unique<cuda_function>(context_, handle);
    found->max_threads = query(function_attribute::max_threads_per_block);
    found->stack_bytes = query(function_attribute::stack_bytes);
    found->declared_bytes = query(function_attribute::static_shared_bytes);
    check(
        driver.configure_function(handle, function_attribute::max_dynamic_shared_bytes,
                                  static_cast<int>(device_.specs.local_memory_bytes - found->declared_bytes)),
        doing);
    if (kernel_.compiled->helper_bytes != abi::compiled_kernel::no_recursion)
      provide_stack(kernel_, found->stack_bytes);
    return found;
  }

private:
  CUfunc_st *ask_cuda_runtime(const abi::variant &code) const {
    void *function = (*static_cast<void *(*const *)()>(code.code))();
    if (!function)
      fail(sycl::errc::kernel_not_supported,
           "the CUDA runtime has no code of a kernel for %s; add %s to --falx-targets, and check that the "
           "NVIDIA driver is as new as nvcc",
           device_.specs.name.c_str(), device_.target_name().c_str());
    return static_cast<CUfunc_st *>(function);
  }

  context &context_;
  const gpu::device &device_;
  const abi::kernel_descriptor &kernel_;
  CUmod_st *handle_;
};

/// Whether the fault lies with the image, as when a newer toolkit made it, so that another may still load.
bool is_refusal(status result) {
  return result == status::invalid_image || result == status::no_binary_for_gpu ||
         result == status::invalid_source || result == status::unsupported_ptx_version;
}

} // namespace

std::uint32_t cuda_function::resident_blocks(std::uint32_t threads, std::uint32_t local_bytes) {
  const context::scope current(context_);
  int blocks = 0;
  check(driver.resident_blocks(&blocks, handle, static_cast<int>(threads), local_bytes),
        "asking for a kernel's occupancy");
  return blocks;
}

std::unique_ptr<gpu::module> load_module(context &owner, const gpu::device &device,
                                         const abi::kernel_descriptor &kernel, const abi::variant &code,
                                         bool has_other_image) {
  if (code.runs_on == abi::target::cuda_function)
    return std::make_unique<cuda_module>(owner, device, kernel, nullptr);

  const context::scope current(owner);
  provide_for(owner, *kernel.compiled);
  char log[2048] = {};
  jit_option options[] = {jit_option::error_log, jit_option::error_log_bytes};
  void *values[] = {log, reinterpret_cast<void *>(sizeof log - 1)};
  CUmod_st *handle = nullptr;
  status result = driver.load_module(&handle, code.code, std::size(options), options, values);
  if (result == status::success) {
    auto loaded = std::make_unique<cuda_module>(owner, device, kernel, handle);
    // A driver that loads lazily may not look at the code until a function is asked for.
    if (CUfunc_st *first = nullptr; has_other_image)
      result = driver.find_function(&first, handle, code.symbol);
    if (result == status::success)
      return loaded;
  }
  if (has_other_image && is_refusal(result))
    return nullptr;
  const char *remedy =
      is_refusal(result) ? "; update the NVIDIA driver, or compile for an older architecture" : "";
  fail(result == status::out_of_memory ? sycl::errc::memory_allocation : sycl::errc::build,
       "the CUDA driver failed while loading the kernel %s: %s%s%s%s", display_name(kernel).c_str(),
       describe(result).c_str(), remedy, log[0] ? "\n" : "", log);
}

} // namespace falx::runtime::cuda
