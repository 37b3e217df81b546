// What a program tells the runtime about a kernel. The headers write the descriptor, and the plugin adds
// the compiled kernel behind it.
#pragma once

#include <falx/abi/aspects.hpp>
#include <falx/abi/gpu.hpp>
#include <falx/abi/launch.hpp>
#include <falx/abi/reach.hpp>
#include <falx/abi/version.hpp>

#include <cstdint>

namespace falx::abi {

/// A part of the closure that the kernel reads.
struct slot {
  enum role : std::uint32_t {
    pointer = 1, ///< The value is an address.
    read = 2,    ///< The kernel may read through it.
    written = 4, ///< The kernel may write through it.
  };
  std::uint32_t offset;
  std::uint32_t size;
  std::uint32_t roles;
};

/// Something that a variant was compiled to assume, and that a launch must prove before it runs it.
struct fact {
  enum class kind : std::uint32_t {
    slot_equals,          ///< Slot `index`, zero-extended, is `value`.
    slot_below,           ///< Slot `index`, zero-extended, is less than `value`.
    slot_multiple_of,     ///< Slot `index` is a multiple of `value`, which is a power of two.
    local_equals,         ///< The work-group has `value` items along axis `index`.
    local_multiple_of,    ///< The work-group has a multiple of `value` items along axis `index`.
    extent_below,         ///< The launch has fewer than `value` items along axis `index`.
    count_below,          ///< `geometry::count[index]` is less than `value`.
    local_bytes_equals,   ///< `geometry::local_bytes` is `value`.
    distinct_allocations, ///< No written slot points into the same allocation as another that is read.
  };
  kind what;
  std::uint32_t index;
  std::uint64_t value;
};

enum class target : std::uint32_t {
  x86_64_v3,
  x86_64_v4,
  ptx,
  cubin,
  cuda_function, ///< The code is a `void *(*)()` in memory, which gives a `CUfunction` of the current
                 ///< context.
  checker,       ///< The code is a `checked_entry`.
  spirv,         ///< Each variant is a module of its own.
  imported,      ///< The code stands for a kernel that the user has built with a driver.
  amdgpu,        ///< A code object for one of AMD's architectures.
};

/// The launches for which the cost model prefers a GPU variant that bets on one bottleneck. For the others,
/// it must win on time.
enum class bet : std::uint8_t { none, any_launch, few_items, no_launch };

/// One translation of a kernel for one target.
struct variant {
  target runs_on;
  std::uint32_t fact_count;
  const fact *facts;
  const void *code;        ///< A `cpu_entry`, or a GPU image.
  std::uint32_t code_size; ///< Of a GPU image, in bytes.

  /// CPU: the entry needs an arena of `fixed_bytes + item_bytes * items`, where `items` is the size of the
  /// work-group rounded up to a multiple of 64. GPU: `fixed_bytes` of local memory come before that of the
  /// local accessors.
  std::uint32_t fixed_bytes;
  std::uint32_t item_bytes;

  std::uint32_t architecture; ///< GPU: as its target numbers them, such as 75 for a compute capability.
  const char *symbol;         ///< The name of the entry, which a GPU finds in the image.

  launch_inspector inspect; ///< GPU: null if it would have nothing to do.
  std::uint8_t divisor_count;
  bet bets_on;
  bool waits_for_previous; ///< GPU: the entry may be launched before the previous kernel is done.
  /// GPU: a block of any size runs a work-group of this hierarchical kernel, whose closure starts with the
  /// work-group's range. Otherwise one thread does.
  bool shares_groups;
  /// GPU: a block does the work of this many work-groups along each axis. At most two are above 1.
  std::uint8_t groups_per_block[axes] = {1, 1, 1};
  std::uint8_t local_copies; ///< GPU: how many times a block needs the memory of the local accessors.
  /// GPU: blocks of one axis cut the row of work-groups along axis 0, whatever the size of those. With a
  /// `block`, a work-group must be one sub-group.
  bool regroups;
  /// GPU: the cost model's estimate for one item, beside the uncoarsened kernel.
  std::uint8_t work_percent = 100;
  /// GPU: the block of a range kernel or of a variant that regroups, or zeros if the runtime chooses it.
  std::uint16_t block[axes];
};

/// What a kernel's `[[sycl::...]]` attributes ask for. Zero means that they do not ask.
struct attributes {
  std::uint32_t required_local[axes];
  std::uint32_t hinted_local[axes];
  std::uint32_t required_sub_group_size;
  aspect_set required_aspects;
  std::uint32_t has_root_barrier;
  std::uint32_t cuda_sub_group_size; ///< On an NVIDIA GPU, this replaces `required_sub_group_size`.
};

/// A `device_global` that a kernel uses. On a device with its own memory, a copy stands in for it.
struct global_variable {
  void *host_address;
  std::uint64_t size;
  /// The offsets at which it holds addresses within itself. In a copy they must lead into the copy.
  const std::uint32_t *inner_pointers = nullptr;
  std::uint64_t inner_pointer_count = 0;
};

/// A reason for which a work-item may give up. A GPU names it by its key.
struct stop {
  std::uint64_t key;
  const char *message; ///< It follows "a work-item".
};

struct kernel_descriptor;

struct compiled_kernel {
  std::uint32_t version;
  attributes asks;
  std::uint32_t slot_count;
  std::uint32_t variant_count;
  std::uint32_t global_count;
  const global_variable *globals;
  const slot *slots;
  const variant *variants; ///< For each target, the most specialised first.
  const char *why_no_gpu;  ///< Null unless the kernel lacks a GPU image.
  const char *cpu_report;  ///< What `--falx-report` says of the CPU. It may be null.

  effects has_effects;
  std::uint32_t reach_count;
  const reach *reaches;
  const kernel_descriptor *chain; ///< Null unless a GPU can run this kernel as a stage of that one.
  std::uint64_t number_in_chain;

  static constexpr std::uint32_t unknown_bytes = UINT32_MAX;
  std::uint32_t private_bytes = unknown_bytes; ///< What the variables of one work-item take.
  std::uint32_t has_loops = true; ///< Otherwise a work-item takes about the same time whatever its arguments.

  const stop *stops = nullptr;
  std::uint32_t stop_count = 0;
  static constexpr std::uint32_t no_recursion = UINT32_MAX;
  /// If the kernel recurses, the part of `private_bytes` that is not its entry's.
  std::uint32_t helper_bytes = no_recursion;
};

/// A kernel is identified by the address of its descriptor.
struct kernel_descriptor {
  std::uint32_t version; ///< First under every ABI number, so that any library can refuse the rest.
  kernel_kind kind;
  std::uint8_t dimensions;
  std::uint32_t closure_size;
  std::uint32_t closure_alignment;
  const char *spelling;              ///< A `__PRETTY_FUNCTION__` that ends in "Name = <the kernel's name>]".
  const void *name_key;              ///< The same for all kernels of one name type.
  cpu_entry portable;                ///< Runs on any CPU, with fibers if the kernel needs them.
  void (*item)(const void *closure); ///< Runs one work-item. The plugin translates it, then clears it.
  const compiled_kernel *compiled;   ///< Null in the library flow.
  void *runtime_state;               ///< Starts as null, and belongs to the runtime.

  // The plugin fills these in, for profiles.
  const char *function = nullptr; ///< The one that holds the lambda of a kernel with no name of its own.
  const char *source = nullptr;   ///< The file and line of the call operator, as in "solver.cpp:12".
  /// Its work-groups may wait for each other, so all of a launch must run at once, each as it was given.
  bool is_cooperative = false;
};

} // namespace falx::abi
