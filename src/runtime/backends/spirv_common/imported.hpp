// Kernels that the user has built with a driver. Each gets a descriptor, so that bundles and queries treat it
// like any other, and is launched as a native command.
#pragma once

#include "api/specialization.hpp"
#include "backends/spirv_common/device.hpp"
#include "core/submit/command_group.hpp"

#include <falx/abi/runtime/spirv.hpp>

#include <list>

namespace falx::runtime::spirv {

using kernel_arguments = std::span<const command_group::argument>;

/// The driver's object. A launch may need it after its bundle has gone.
class users_kernel : public std::enable_shared_from_this<users_kernel> {
public:
  users_kernel(sycl::backend backend_kind, std::string spelling, std::uint32_t parameters)
      : kind(backend_kind), name(std::move(spelling)), parameter_count(parameters) {}
  virtual ~users_kernel() = default;

  /// `code` runs on `abi::target::imported`.
  static users_kernel &behind(const abi::variant &code) {
    return *static_cast<users_kernel *>(const_cast<void *>(code.code));
  }

  virtual std::unique_ptr<function> function_on(device &target) = 0;
  /// No two calls overlap, and the shape has items.
  virtual void launch(command &running, kernel_arguments arguments, const imported_shape &shape) = 0;

  const sycl::backend kind;
  const std::string name;
  const std::uint32_t parameter_count;
};

class imported_bundle : public bundle {
public:
  imported_bundle(context_state &owner, view<device_state *> targets);

  void add(std::shared_ptr<users_kernel> kernel);

private:
  struct described_kernel {
    explicit described_kernel(std::shared_ptr<users_kernel> given);
    described_kernel(const described_kernel &) = delete;
    described_kernel &operator=(const described_kernel &) = delete;
    ~described_kernel();

    const std::shared_ptr<users_kernel> users;
    abi::variant code{};
    abi::compiled_kernel compiled{};
    abi::kernel_descriptor descriptor{};
  };

  std::list<described_kernel> described_;
  std::vector<abi::kernel_descriptor *> descriptors_;
  std::vector<device_state *> devices_;
  specialization_values values_;
};

/// What `get_native` gives for a kernel of a bundle, be it the user's or the program's own.
gpu::function &general_function(bundle &kernels, abi::kernel_descriptor &kernel);

template <class T> list<T> as_list(std::vector<T> members) {
  const view<T> all{members.data(), members.size()};
  return {all, keep(std::move(members))};
}

} // namespace falx::runtime::spirv
