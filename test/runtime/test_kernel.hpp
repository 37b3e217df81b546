// Kernels that run on the CPU and on the mock's GPUs, with no plugin.
#pragma once

#include "mock_cuda.hpp"

#include <falx/abi/runtime/kernels.hpp>
#include <falx/api/commands/queue.hpp>
#include <falx/api/memory/buffer.hpp>

namespace test {

namespace abi = falx::abi;

template <class Function> struct kernel_code {
  static void run(const void *closure) { (*static_cast<const Function *>(closure))(); }
  static void run_on_cpu(const void *closure, const abi::geometry * /*shape*/, std::uint64_t first,
                         std::uint64_t /*last*/, const abi::cpu_worker * /*worker*/) {
    if (first == 0)
      run(closure);
  }

  static constexpr abi::variant make_variant() {
    abi::variant code{};
    code.runs_on = abi::target::ptx;
    code.code = &image;
    code.architecture = 70;
    code.symbol = "test_general";
    return code;
  }
  static constexpr abi::compiled_kernel make_compiled() {
    abi::compiled_kernel kernel{};
    kernel.version = abi::version;
    kernel.variant_count = 1;
    kernel.variants = &variant;
    return kernel;
  }
  static constexpr abi::kernel_descriptor make_descriptor() {
    abi::kernel_descriptor kernel{};
    kernel.version = abi::version;
    kernel.kind = abi::kernel_kind::single_task;
    kernel.dimensions = 1;
    kernel.closure_size = sizeof(Function);
    kernel.closure_alignment = alignof(Function);
    kernel.spelling = "[Name = test_kernel]";
    kernel.name_key = &image;
    kernel.portable = run_on_cpu;
    kernel.compiled = &compiled;
    return kernel;
  }

  static constexpr mock_cuda::image image{"mock", sizeof(Function), run};
  static constexpr abi::variant variant = make_variant();
  static inline abi::compiled_kernel compiled = make_compiled();
  static inline abi::kernel_descriptor descriptor = make_descriptor();
  static inline falx::runtime::kernel_registration registration{descriptor};
};

/// Calls `function` once on the device, whatever the shape.
template <class Function>
void launch(sycl::handler &cgh, const Function &function,
            const abi::geometry &shape = {{1, 1, 1}, {1, 1, 1}, 0}) {
  namespace runtime = falx::runtime;
  static_cast<void>(&kernel_code<Function>::registration);
  runtime::command_group &group = falx::detail::group_of(cgh);
  const Function bound = (runtime::binding_scope(group, runtime::binding::kernel), Function(function));
  runtime::launch(group, kernel_code<Function>::descriptor, &bound, shape);
}

template <class Function>
sycl::event launch(sycl::queue &queue, const Function &function, const std::vector<sycl::event> &after = {}) {
  return queue.submit([&](sycl::handler &cgh) {
    cgh.depends_on(after);
    launch(cgh, function);
  });
}

inline sycl::event increment(sycl::queue &queue, sycl::buffer<int> &numbers) {
  return queue.submit([&](sycl::handler &cgh) {
    const sycl::accessor values(numbers, cgh, sycl::read_write);
    launch(cgh, [=] {
      for (int &value : values)
        ++value;
    });
  });
}

} // namespace test
