// The passes that rewrite a file. They work on tokens, so they reach macros, templates and branches that are
// switched off, and they ask what clang has found wherever the spelling does not tell.
#pragma once

#include "migrate/analysis/knowledge.hpp"
#include "migrate/rewrite/source.hpp"
#include "migrate/rules/rule.hpp"

namespace falx::migrate {

class layer;
class tree;

/// What the rewritten files need from the support header and the build.
struct needs {
  const rule_table &table() const { return rules(runtime); }

  layer &parts_of;
  runtime_kind runtime;
  std::set<std::string> parts{};
  bool warps = false;
  bool device_pass = false;  ///< Only a parse for each side can keep the meaning of `__CUDA_ARCH__`.
  bool device_reset = false; ///< Every device variable must be able to start again.
  std::set<std::string> tested_macros{}; ///< CUDA's, where they are defined in some units only.
  std::set<std::string> error_codes{};   ///< Those that have no rule.
  std::set<std::string> forwarded{};     ///< CUDA's functions that must stay callable under their own names.
  std::set<std::string> pasted{};
  std::set<std::string> libraries{};    ///< Their headers.
  std::set<fs::path> outside_folders{}; ///< From which files that are not migrated must be found.
};

struct file_job {
  void use(const std::string &part) {
    wanted.parts.insert(part);
    needs_support = true;
  }
  void flag(index where, std::string subject, std::string advice) {
    findings[where].insert({std::move(subject), std::move(advice)});
  }
  void remark(index where, std::string subject, std::string advice) {
    findings[where].insert({std::move(subject), std::move(advice), true});
  }
  std::optional<side> side_at(index where) const { return known.side_at(code[where].at); }

  fs::path path;
  source code;
  const file_knowledge &known;
  const knowledge &project;
  needs &wanted;
  bool needs_support = false;
  std::map<index, std::set<finding>> findings{};
  std::map<std::string, index> libraries{}; ///< The first use of each.
  std::set<std::string> markers{};          ///< The macros that a unit defines before all else.
};

/// The macro that a unit defines if it had this one of CUDA's.
std::string marker_for(const std::string &macro);
/// As `error_assert` for `cudaErrorAssert`.
std::string name_of_error(const std::string &cuda_name);

// In their order. Each of the later ones takes up the text that the earlier ones have left.

/// Applies the rules, from the end of the file, so that a call's arguments are done before it is.
void rewrite_names(file_job &job);
void rewrite_assembly(file_job &job);
void rewrite_exchanges(file_job &job);
bool needs_device_pass(const file_job &job);
/// This pass and the later ones need `needs` of the whole project.
void rewrite_architecture_tests(file_job &job);
void rewrite_variables(file_job &job);
void rewrite_launches(file_job &job);
void rewrite_includes(file_job &job, const tree &files);
void include_support(file_job &job, const std::string &header);
void mark_findings(file_job &job);

} // namespace falx::migrate
