// What a GPU target supplies. Everything else under gpu/ is true of any GPU, and names no vendor.
//
// A folder under targets/ implements one `family` and its `target`, and adds the family to `families`.
#pragma once

#include "kernel/kernel.hpp"
#include "kernel/primitive.hpp"

#include <llvm/IR/Intrinsics.h>
#include <llvm/Support/Registry.h>

#include <array>

namespace llvm {
class TargetMachine;
}

namespace falx::compiler::gpu {

/// Which variants an image has.
enum class variant_set : std::uint8_t {
  all,
  portable, ///< Not those that rest on how the GPU schedules its sub-groups or spends its registers.
  general,
};

/// What differs between GPUs and can be said as data.
struct capabilities {
  using per_axis = std::array<llvm::Intrinsic::ID, abi::axes>;

  abi::target format;        ///< Of the text that LLVM emits.
  llvm::StringRef extension; ///< Of that text's file under `--falx-keep`.
  unsigned architecture;
  primitive vendor_query; ///< The primitive that is true on this target alone.
  unsigned lanes;         ///< In a sub-group.
  unsigned global_space, local_space;
  unsigned local_variable_bytes; ///< The most local memory that an entry may declare.
  /// The intrinsics that read them, as 32-bit integers. Without one, `lower_primitives` gets `local_size`.
  per_axis thread_id, block_size, block_id;
  llvm::Intrinsic::ID end_thread; ///< It works in any function, and no barrier waits for the thread.
  variant_set variants = variant_set::all;
  bool has_real_sums = false; ///< It can add floats, doubles and pairs of halves atomically.
  bool stack_grows_up = false;
  bool has_dynamic_stack = false; ///< A thread can have an array whose size only the launch knows.
  bool casts_lose_null = false;   ///< A null pointer does not survive a cast to local memory and back.
};

/// One architecture of one vendor. The steps are listed in the order in which gpu/translate.cpp takes them.
class target {
public:
  target(const capabilities &offered, std::unique_ptr<llvm::TargetMachine> machine);
  virtual ~target();

  const capabilities offers;

  /// Gives host IR the GPU's triple and layout, in which every C++ type keeps its size and alignment.
  virtual void retarget(llvm::Module &module) const;
  /// Runs LLVM's passes with the GPU's costs, and unrolls about as eagerly as the vendors' compilers.
  void run(llvm::Module &module, llvm::StringRef pipeline) const;

  /// Once for a kernel: maps math, `printf` and `assert` to calls of the target's libraries.
  virtual void lower_library_calls(kernel &code) const = 0;
  /// For each variant: lowers the collectives and `points_into`.
  virtual void lower_primitives(llvm::Function &entry) const = 0;
  /// For each variant: lets the driver launch it, with blocks that `facts` describe.
  virtual void make_launchable(llvm::Function &entry, const kernel_info &info,
                               llvm::ArrayRef<abi::fact> facts) const = 0;
  /// Once for the module that holds the variants, before LLVM optimises it.
  virtual void link_libraries(llvm::Module &module) const = 0;
  /// For each variant, after that: lowers what would have hindered the optimiser, such as atomics.
  virtual void lower_late(llvm::Function &entry) const = 0;
  /// For some variants: lets the assembler use as many registers as it has use for.
  virtual void free_registers(llvm::Function & /*entry*/) const {}
  /// For each variant, when its code is final: fits its start and its parameters to that code.
  virtual void seal(llvm::Function &entry, variant &result) const = 0;

  /// Gives each variant its image. Unless it is overridden, they share the text that LLVM emits.
  virtual void emit(llvm::Module &module, const kernel_info &info, llvm::ArrayRef<variant *> variants) const;
  /// The same variants as machine code, or none if that is left to the driver.
  virtual std::vector<variant> assemble(llvm::ArrayRef<variant> variants) const = 0;

protected:
  llvm::TargetMachine &machine() const { return *machine_; }

private:
  std::unique_ptr<llvm::TargetMachine> machine_;
};

/// The GPUs of one vendor.
class family {
public:
  virtual ~family() = default;

  /// Whether the command line asks for its code.
  virtual bool is_wanted() const = 0;
  /// Whether it only implies that, so that a kernel which cannot have the code is no matter for a warning.
  virtual bool is_optional() const { return false; }
  /// What becomes of such a kernel.
  virtual llvm::StringRef without_image() const { return "it runs only on the CPU"; }
  virtual bool has_chains() const { return true; }
  /// What keeps these GPUs alone from running `instruction`, as a phrase that follows "the kernel", or "".
  virtual std::string obstacle_in(const llvm::Instruction &instruction) const = 0;
  /// The architectures for which `code` gets an image, the newest first.
  virtual std::vector<std::unique_ptr<target>> targets_for(const kernel &code) const = 0;
};

/// Each is listed under its name in `--falx-targets`.
using families = llvm::Registry<family>;

} // namespace falx::compiler::gpu
