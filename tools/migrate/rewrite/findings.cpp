// Puts each finding above its line: as an `#error` if the code would not mean what it meant, or else as a
// comment.
#include "migrate/rewrite/passes.hpp"

namespace falx::migrate {
namespace {

bool stands_alone(const source &code, index first, index last) {
  return code[first].starts_line && (last + 1 == code.size() || code[last + 1].starts_line) &&
         (first == 0 || code.is(first - 1, "; { }") || code[first - 1].directive >= 0);
}

/// A helper header has functions for all that a program might do. Those that this one does not call must not
/// stop it.
void switch_off_unused_helpers(file_job &job) {
  source &code = job.code;
  for (const auto &[begin, helper] : job.known.helpers) {
    const index first = code.find(begin), last = code.find(helper.end);
    const auto inside =
        std::ranges::subrange(job.findings.lower_bound(first), job.findings.upper_bound(last));
    const auto is_error = [](const auto &entry) {
      return !std::ranges::all_of(entry.second, &finding::compiles);
    };
    if (helper.is_used || !stands_alone(code, first, last) || std::ranges::none_of(inside, is_error))
      continue;
    job.findings.erase(inside.begin(), inside.end());
    job.remark(first, "an unused function", "some of its CUDA has no counterpart, so it is switched off");
    code.at(first).text.insert(0, "#if 0" + code.newline());
    code.at(last).text += code.newline() + "#endif";
  }
}

} // namespace

void mark_findings(file_job &job) {
  source &code = job.code;
  for (const auto &[at, findings] : job.known.findings)
    for (const finding &each : findings)
      if (!each.needs_api || job.wanted.runtime != runtime_kind::api)
        job.findings[code.find(at)].insert(each);
  switch_off_unused_helpers(job);

  std::set<std::pair<index, std::string>> written;
  for (auto &[where, findings] : job.findings) {
    // The lines within a replacement are no longer known.
    index first = where;
    while (first > 0 && (!code[first].starts_line ||
                         (code[first].is_replaced && code[first].gap.empty() && code[first].text.empty())))
      --first;
    std::string &gap = code.at(first).gap;
    const std::string indent = gap.substr(gap.find_last_not_of(" \t") + 1);
    // One line with several of Thrust's names needs the advice once.
    std::erase_if(findings, [&](const finding &each) { return !written.emplace(first, each.advice).second; });
    for (const finding &each : findings)
      gap += (each.compiles ? "// MIGRATE: " : "#error MIGRATE: ") + each.subject + ": " + each.advice + "." +
             code.newline() + indent;
  }
}

} // namespace falx::migrate
