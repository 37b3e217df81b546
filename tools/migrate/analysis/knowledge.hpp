// What clang can tell about a project, by the place of each token in its file.
//
// A token stands for many things where it is in a macro, a template or a header. What is known of it is
// joined over all of those, so that each file is rewritten once, and in a way that suits every use.
#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace falx::migrate {

namespace fs = std::filesystem;

/// Where a token starts, in bytes.
using offset = unsigned;

/// The types of one call, where they are arithmetic. Any other is empty.
struct signature {
  std::string result;
  std::vector<std::string> parameters;
  std::vector<std::string> arguments; ///< Before their conversion.

  auto operator<=>(const signature &) const = default;
};

/// The values that an integer may have, as far as a mask of lanes is concerned.
struct mask_sources {
  bool is_other = false; ///< It may be something else than all ones, or one of these.
  std::set<std::string> parameters;
};

struct name_use {
  std::string cuda_name;    ///< As the rules spell it; empty if it never names anything of CUDA's.
  std::string library;      ///< The header, if that is one of an NVIDIA library.
  bool is_standard = false; ///< The C library has it too.
  bool is_own = false;      ///< It also names something of the project's.
  bool is_macro = false;
  bool takes_handle = false; ///< It calls a library, with a handle as the first argument.
  bool on_device = false;
  bool on_host = false;
  mask_sources first_argument;
  std::set<signature> calls;
  std::string variable; ///< The key in `knowledge::variables`, if it names one of those.
};

enum class storage { shared, device, managed };

/// A variable with a memory space.
struct device_variable {
  storage where = storage::device;
  bool is_local = false; ///< It is declared in a function.
  bool is_template = false;
  bool is_const = false;
  bool is_extern = false;
  bool has_initialiser = false;
  bool only_read = true;   ///< No code writes it or takes its address.
  std::uint64_t bound = 0; ///< That of its outermost array.

  /// SYCL lets a kernel read a constant, so that needs no `device_global`.
  bool is_constant() const {
    return is_const || (where == storage::device && only_read && has_initialiser && !is_extern);
  }
};

struct launch_argument {
  std::string parameter;
  bool is_plain = true;   ///< A constant, or a local variable that a lambda may simply capture.
  std::string conversion; ///< The type to which the host must convert it.
};

struct launch {
  std::vector<launch_argument> arguments;
  bool is_regular = true;   ///< Every use has these arguments, and none is a pack.
  bool converts = false;    ///< Some argument is converted from or to a class.
  bool is_indirect = false; ///< It names a variable or an expression, and no kernel.
  bool is_reused = false;   ///< It is in a template or a macro, and may stand for calls of other types.
};

enum class side { host, device, both };

struct function_body {
  offset end;
  side runs_on;
};

/// Something that needs the owner's attention.
struct finding {
  std::string subject;
  std::string advice;
  bool compiles = false;  ///< The code keeps its meaning, so the finding is only a comment.
  bool needs_api = false; ///< It goes away if the project keeps CUDA's runtime API.

  auto operator<=>(const finding &) const = default;
};

/// What `#ifdef` or `defined` has found.
struct macro_test {
  bool finds_cudas = false;
  bool finds_none = false;
};

/// A static or inline function that is no member.
struct helper_function {
  offset end = 0;
  bool is_used = false;
};

struct file_knowledge {
  /// That of the innermost function around a place, if it is in one.
  std::optional<side> side_at(offset at) const {
    std::optional<side> innermost;
    for (const auto &[begin, body] : bodies)
      if (begin < at && at < body.end)
        innermost = body.runs_on;
    return innermost;
  }
  bool is_in_unused_helper(offset at) const {
    const auto next = helpers.upper_bound(at);
    return next != helpers.begin() && at < std::prev(next)->second.end && !std::prev(next)->second.is_used;
  }
  bool uses_cuda() const {
    return !launches.empty() || std::ranges::any_of(names, [](const auto &entry) {
      return !entry.second.cuda_name.empty() && !entry.second.is_standard;
    });
  }

  std::map<offset, name_use> names;
  std::map<offset, std::string> declared_variables; ///< A token of the declaration, and the variable's key.
  std::map<offset, launch> launches;                ///< By the `<<<`.
  std::map<offset, function_body> bodies;
  std::map<offset, std::string> qualified_functions; ///< A `__global__` or `__device__`, and its function.
  std::map<offset, std::set<std::string>> captures;  ///< The `]` of a lambda, and shared variables it lacks.
  std::map<offset, fs::path> includes;               ///< By the `#`.
  std::set<offset> kernel_aliases; ///< Declarations of local pointers that stand for one kernel.
  /// A kernel's name that stands for its address, and the size of the kernel's shared variables.
  std::map<offset, std::uint64_t> kernel_addresses;
  std::map<offset, std::set<std::string>> assembly; ///< The keyword of inline PTX, and its text.
  std::map<offset, offset> exchanges;               ///< The ends of a load that needs a warp in lock-step.
  std::set<offset> cuda_includes;
  std::map<offset, std::set<std::string>> pasted; ///< A macro's name, and CUDA's names that it forms.
  std::map<offset, std::set<finding>> findings;
  std::map<offset, macro_test> tests;
  std::map<offset, helper_function> helpers;
  std::set<offset> needed_by_host; ///< Declarations and macros that more than device code uses.
  bool is_in_plain_unit = false;   ///< A source that is not CUDA includes it.
};

/// Among a unit's flags, a number follows this for each architecture that the build names.
inline constexpr std::string_view architecture_flag = "--offload-arch=sm_";

/// A source, and how it is compiled.
struct unit {
  fs::path file;
  fs::path directory;
  std::vector<std::string> flags; ///< As clang takes them.
  bool is_cuda = false;

  // Found by parsing it.
  bool has_main = false;
  std::set<fs::path> headers{};
  std::set<std::string> cuda_macros{}; ///< Those of CUDA's that its tests have found defined.

  bool is_c() const { return !is_cuda && file.extension() == ".c"; }
};

struct knowledge {
  bool is_full(const mask_sources &mask) const;

  std::map<fs::path, file_knowledge> files; ///< All but the system's and the toolkit's.
  std::map<std::string, device_variable> variables;
  std::set<std::string> external_functions; ///< Device functions that some unit only declares.
  std::map<std::string, mask_sources> parameters;
  std::map<std::string, int> error_codes; ///< Those that the project names.
  std::uint64_t dynamic_alignment = 0;    ///< The largest of any `extern __shared__` array.
  unsigned toolkit_version = 0;           ///< As `CUDART_VERSION` has it.
};

} // namespace falx::migrate
