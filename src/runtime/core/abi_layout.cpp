#include <falx/abi/kernel.hpp>

static_assert(sizeof(falx::abi::kernel_descriptor) == 64, "programs store this layout");
static_assert(sizeof(falx::abi::compiled_kernel) == 80, "programs store this layout");
static_assert(sizeof(falx::abi::variant) == 72, "programs store this layout");
