// A kernel between extraction and the back ends, and what a back end makes of it.
#pragma once

#include <falx/abi/kernel.hpp>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Module.h>

#include <memory>
#include <string>
#include <vector>

namespace falx::compiler {

inline constexpr llvm::StringLiteral math_primitive_prefix = "falx.math.";
/// The attribute of the declaration of a `device_global` variable.
inline constexpr llvm::StringLiteral device_global_attribute = "falx-device-global";

/// What is known of a kernel apart from its code.
struct kernel_info {
  std::string name;
  std::string symbol; ///< An identifier like the name, unique in the translation unit.
  abi::kernel_kind kind = abi::kernel_kind::range;
  unsigned dimensions = 1;
  std::uint32_t closure_size = 0;
  std::uint32_t closure_alignment = 1;
  abi::attributes asks = {};
  bool is_cooperative = false;
  std::vector<abi::slot> slots;
  std::vector<std::string> globals; ///< The names of the `device_global` variables that it uses.
  /// Where the first of `globals` holds addresses within itself, if that is the table of host addresses.
  std::vector<std::uint32_t> inner_pointers;
  /// What held at the kernel's launch site. This is a guess: another launch may differ.
  std::vector<abi::fact> likely_facts;
  /// Whether only an unusual program could launch it otherwise, so that such a launch need not be fast.
  bool guesses_are_firm = false;
};

/// A legal, target-neutral kernel in a module of its own, with the host's triple and data layout.
///
/// The entry is `void (ptr closure)` and runs one work-item. Nearly everything is inlined into it and
/// simplified, but no loop is unrolled or vectorised. It still calls helpers (see helpers.hpp), intrinsics,
/// primitives, the C library (math, the heap, `printf`, `__assert_fail`) and math primitives. The last are
/// definitions named `falx.math.<name>.<type>`, which a back end either replaces or inlines.
struct kernel {
  kernel_info info;
  std::unique_ptr<llvm::Module> module;
  llvm::Function *entry = nullptr;
  /// With `--falx-check`: the same before it was simplified, with every access of the source.
  std::unique_ptr<llvm::Module> literal = nullptr;

  /// Source locations only slow the passes down, unless an image is to have them.
  kernel clone(bool with_locations = false) const;
};

/// Code for one target. The pointers in `layout` are filled in when the variant is embedded.
struct variant {
  abi::variant layout = {};
  std::vector<abi::fact> facts;
  std::string symbol;
  std::string image; ///< GPU.
  /// Host code. CPU: optimised, and defines `symbol` as a `cpu_entry`. GPU: null, or defines `symbol` as
  /// a `launch_inspector`.
  std::unique_ptr<llvm::Module> native;
};

/// What a back end made of a kernel.
struct translation {
  std::vector<variant> variants; ///< For each target, the most specialised first.
  std::string report;            ///< What was chosen and why, as a phrase for `--falx-report`.
  /// Host code that the variants call, or null. What it defines is external until it is embedded.
  std::unique_ptr<llvm::Module> shared = nullptr;
};

/// Rewrites `code` to rely on `facts`. The caller simplifies afterwards, and records the facts in the
/// variant.
void assume(kernel &code, llvm::ArrayRef<abi::fact> facts);
void assume(llvm::Function &entry, llvm::ArrayRef<abi::slot> slots, llvm::ArrayRef<abi::fact> facts);

/// The size of a work-group along `axis` according to `facts`, or 0.
std::uint32_t known_local_size(llvm::ArrayRef<abi::fact> facts, unsigned axis);

/// Makes one thread run all the items of a hierarchical kernel's work-group.
void keep_items_on_one_thread(llvm::Function &entry);

/// Makes host code touch each page of a large frame, so that it cannot step over the guard of a stack.
void probe_stack(llvm::Function &function);

/// Inlines the portable bodies of the math primitives that are still called.
void inline_math_primitives(kernel &code);

} // namespace falx::compiler
