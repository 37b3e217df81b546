// What becomes of each of CUDA's names. A family of them is a file of this folder, with a line for each.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace falx::migrate {

enum trait : unsigned {
  /// Programs use the word for other things, so the rule applies only where clang has seen what it names.
  common_word = 1 << 0,
  /// The replacement throws where CUDA returns a status, so a call whose result is used goes into CU_TRY.
  throws = 1 << 1,
  /// The replacement is a template, so the conversions to CUDA's parameters are written out.
  to_parameters = 1 << 2,
  /// The same, but every argument gets the type of the result.
  to_result = 1 << 3,
  /// Host code keeps the name.
  device_only = 1 << 4,
  /// The first argument says which lanes take part.
  lane_mask = 1 << 5,
  /// The kernel needs sub-groups of 32.
  warp = 1 << 6,
  /// `#ifdef` finds it defined.
  macro = 1 << 7,
};

struct rule {
  enum class action { keep, rename, rewrite, refuse };

  action what = action::keep;
  /// The new name, or the pattern that replaces a call. In a pattern `$0` is the first argument, `%0` is the
  /// same in parentheses if it needs them, and `$0?` vanishes with the comma before it if the call has none.
  /// `$*` is all of them. Other arguments are dropped.
  std::string sycl{};
  unsigned traits = 0;
  std::string advice{}; ///< For the owner, if the result needs attention.
  std::string part{};   ///< Of the support header.
};

/// The rules by name. Each function takes names with spaces between them. A final `*` stands for any ending.
class rule_table {
public:
  /// The following rules need this part of the support header.
  void use_part(std::string part) { part_ = std::move(part); }

  void keep(std::string_view names, unsigned traits = 0) { add(names, {rule::action::keep, "", traits}); }
  void rename(std::string_view names, std::string sycl, unsigned traits = 0) {
    add(names, {rule::action::rename, std::move(sycl), traits});
  }
  void rewrite(std::string_view names, std::string pattern, unsigned traits = 0) {
    add(names, {rule::action::rewrite, std::move(pattern), traits});
  }
  void refuse(std::string_view names, std::string advice, unsigned traits = 0) {
    add(names, {rule::action::refuse, "", traits, std::move(advice)});
  }
  /// The names have rules, whose results compile but may not be what the program needs.
  void caution(std::string_view names, const std::string &advice);

  /// Null if there is none. A whole name wins over a `*`, and a longer start over a shorter.
  const rule *find(const std::string &name) const;

private:
  void add(std::string_view names, rule entry);

  std::map<std::string, rule> rules_;
  std::string part_;
};

/// What the project's host code calls. Streams and status codes pass between the calls, so all are of one
/// kind.
enum class runtime_kind {
  sycl,   ///< Queues and USM.
  nvidia, ///< The same, beside NVIDIA's libraries and their headers.
  api,    ///< CUDA's runtime API, from the layer. Only graphs, textures and the like need it.
};

const rule_table &rules(runtime_kind runtime);

void add_language(rule_table &table);
void add_runtime(rule_table &table);
void add_memory(rule_table &table);
void add_symbols(rule_table &table, const std::string &queue_of);
void add_devices(rule_table &table);
void add_atomics(rule_table &table);
void add_warps(rule_table &table);
void add_math(rule_table &table);
void add_bits(rule_table &table);
void add_packed(rule_table &table);
void add_half(rule_table &table);
void add_groups(rule_table &table);
void add_cub(rule_table &table);
void add_libraries(rule_table &table);
void add_refusals(rule_table &table);

} // namespace falx::migrate
