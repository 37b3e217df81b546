// Puts each finding in a comment above its line.
#include "migrate/rewrite/passes.hpp"

namespace falx::migrate {

void comment_on_findings(file_job &job) {
  source &code = job.code;
  for (const auto &[at, findings] : job.known.findings)
    job.findings[code.find(at)].insert(findings.begin(), findings.end());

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
      gap += "// MIGRATE: " + each.subject + ": " + each.advice + "." + code.newline() + indent;
  }
}

} // namespace falx::migrate
