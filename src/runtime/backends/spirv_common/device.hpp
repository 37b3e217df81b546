// A device that takes SPIR-V, whichever driver it is reached through.
#pragma once

#include "backends/spirv_common/stops.hpp"
#include "backends/spirv_common/tailoring.hpp"

#include <falx/abi/runtime/devices.hpp>

namespace falx::runtime::spirv {

/// Loading a driver takes long, so only a program with SPIR-V does that unasked.
bool has_images();

class function : public gpu::function {
public:
  std::uint32_t resident_blocks(std::uint32_t threads, std::uint32_t local_bytes) final;

  bool takes_one_row = false; ///< The threads of a block are to lie along axis 0.
  /// The driver runs each work-item by itself, whatever size of sub-group the module has asked for.
  bool is_scalar = false;
  /// The arguments are the kernel's own state, so a launch holds this from the first until it is enqueued.
  std::mutex launching;
};

class device : public gpu::device {
public:
  static constexpr std::size_t alignment = 128; ///< Of all allocations.

  /// Each is the name of an environment variable.
  struct settings {
    const char *variant, *sub_groups;
  };

  /// The `sub_group_sizes` of `described` are those that the driver can fix, and that have all the
  /// collectives.
  device(sycl::backend backend_kind, device_specs described, const settings &names);

  /// Compiles one variant. A failure is `errc::build`, with the compiler's log.
  virtual std::unique_ptr<function> build(std::span<const std::uint32_t> module, const char *entry,
                                          const std::string &doing) = 0;
  tailoring tailoring_for(const abi::kernel_descriptor &kernel) const;
  /// What a launch adds to its local memory; see `tailoring::aligns_local_memory`.
  std::uint32_t local_padding() const { return local_padding_; }

  bool is_pageable(const void * /*address*/) final { return false; } // The driver stages its own copies.
  std::uint64_t free_memory() final { return specs.memory_bytes; }   // Neither driver tells.
  gpu::image_fit fit_of(const abi::variant &code) const final;
  /// Each variant is built only when it is first asked for.
  std::unique_ptr<gpu::module> load_image(const abi::kernel_descriptor &kernel, const abi::variant &code,
                                          bool has_other_image) final;
  std::string target_name() const final { return "spirv"; }

  const sycl::backend kind;
  stop_mirror stops{*this};

private:
  /// A kernel whose size is not among them gets sub-groups in software.
  std::vector<std::size_t> own_sub_group_sizes_;
  bool exchanges_in_memory_ = false;
  std::uint32_t local_padding_ = 0;
};

} // namespace falx::runtime::spirv
