#include "backends/hip/module.hpp"

#include "backends/gpu_common/provisions.hpp"

namespace falx::runtime::hip {
namespace {

/// ROCm 6 accepts a larger limit, and then launches with this one.
constexpr std::size_t largest_stack = 16 << 10;

/// The program's own HIP code shares the limits, so none is ever lowered.
status raise_limit(const context &owner, device_limit which, std::size_t bytes) {
  static constinit std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::size_t present = 0;
  const status asked = owner.call(driver.query_limit, &present, which);
  return asked != status::success || present >= bytes ? asked : owner.call(driver.set_limit, which, bytes);
}

void provide_stack(const context &owner, const abi::kernel_descriptor &kernel, std::uint32_t frame_bytes) {
  const std::size_t bytes = gpu::stack_bytes(kernel, frame_bytes);
  if (bytes > largest_stack)
    gpu::refuse_stack(kernel, bytes, "ROCm gives at most " + std::to_string(largest_stack));
  if (const status result = raise_limit(owner, device_limit::stack_bytes, bytes); result != status::success)
    gpu::refuse_stack(kernel, bytes, describe(result));
}

} // namespace

hip_function::hip_function(const context &owner, ihipModuleSymbol_t *found) : handle(found), context_(owner) {
  const auto query = [&](function_attribute attribute) {
    int value = 0;
    check(context_.call(driver.query_function, &value, attribute, handle), "describing a kernel");
    return static_cast<std::uint32_t>(value);
  };
  max_threads = query(function_attribute::max_threads_per_block);
  stack_bytes = query(function_attribute::stack_bytes);
  declared_bytes = query(function_attribute::static_shared_bytes);
}

std::uint32_t hip_function::resident_blocks(std::uint32_t threads, std::uint32_t local_bytes) {
  int blocks = 0;
  check(context_.call(driver.resident_blocks, &blocks, handle, static_cast<int>(threads), local_bytes),
        "asking for a kernel's occupancy");
  return blocks;
}

hip_module::hip_module(const context &owner, const abi::kernel_descriptor &kernel, const abi::variant &code)
    : context_(owner), kernel_(kernel) {
  if (const std::optional<std::size_t> bytes = gpu::heap_bytes())
    check(raise_limit(context_, device_limit::heap_bytes, *bytes),
          "making the heap that FALX_GPU_HEAP_MB asks for");
  if (const status result = context_.call(driver.load_module, &handle_, code.code); result != status::success)
    fail(result == status::out_of_memory ? sycl::errc::memory_allocation : sycl::errc::build,
         "HIP failed while loading the kernel %s: %s", display_name(kernel).c_str(),
         describe(result).c_str());
}

std::unique_ptr<gpu::function> hip_module::find(const abi::variant &code) {
  ihipModuleSymbol_t *symbol = nullptr;
  check(context_.call(driver.find_function, &symbol, handle_, code.symbol),
        std::string("loading the kernel entry ") + code.symbol);
  auto found = std::make_unique<hip_function>(context_, symbol);
  if (kernel_.compiled->helper_bytes != abi::compiled_kernel::no_recursion)
    provide_stack(context_, kernel_, found->stack_bytes);
  return found;
}

} // namespace falx::runtime::hip
