#include "migrate/migration.hpp"

#include "common/files.hpp"
#include "common/text.hpp"
#include "migrate/analysis/parse.hpp"
#include "migrate/project/cmake_lists.hpp"
#include "migrate/project/output.hpp"
#include "migrate/project/summary.hpp"
#include "migrate/project/support_header.hpp"
#include "migrate/rules/layer.hpp"

#include <cstdio>
#include <unistd.h>

namespace falx::migrate {
namespace {

/// On a terminal one line is redrawn. A log gets a line for each unit of a large project.
void show_progress(std::size_t done, std::size_t total, const std::string &name) {
  constexpr std::size_t large = 10;
  if (isatty(STDERR_FILENO))
    std::fprintf(stderr, done < total ? "\033[K[%zu/%zu] %s\r" : "\033[K", done + 1, total, name.c_str());
  else if (total >= large && done < total)
    std::fprintf(stderr, "[%zu/%zu] %s\n", done + 1, total, name.c_str());
}

knowledge parse_all(std::vector<unit> &units, const settings &asked, const tools::installation &home) {
  const parser_setup setup = {tools::find_clang().value_or("clang++"), asked.toolkit,
                              home.migration_files() / prelude_name, asked.architecture};
  knowledge known;
  tools::words broken;
  for (std::size_t i = 0; i < units.size(); ++i) {
    const std::string name = units[i].file.lexically_relative(asked.in.root);
    show_progress(i, units.size(), name);
    if (!parse(units[i], setup, known))
      broken.push_back(name);
  }
  show_progress(units.size(), units.size(), "");
  if (!broken.empty())
    throw std::runtime_error("clang cannot parse " + tools::join(broken, ", ") +
                             ", so nothing was written; mend the "
                             "errors above, or give the flags that the build uses");
  return known;
}

/// A header may be included within a class or `extern "C"`, so its unit includes the support header first.
void spread_support(std::map<fs::path, file_job> &jobs, const std::vector<unit> &units) {
  for (const unit &each : units) {
    file_job &main = jobs.at(each.file);
    const bool is_needed = each.is_cuda || std::ranges::any_of(each.headers, [&](const fs::path &header) {
                             return jobs.contains(header) && jobs.at(header).needs_support;
                           });
    if (is_needed && (!each.is_c() || main.wanted.runtime == runtime_kind::api))
      main.needs_support = true;
    for (const std::string &macro : main.wanted.tested_macros)
      if (each.cuda_macros.contains(macro))
        main.markers.insert(marker_for(macro));
  }
}

void rewrite_all(std::map<fs::path, file_job> &jobs, const std::vector<unit> &units, const tree &files) {
  for (auto &[path, job] : jobs) {
    rewrite_names(job);
    rewrite_exchanges(job);
    rewrite_assembly(job);
    job.wanted.device_pass |= needs_device_pass(job);
  }
  for (auto &[path, job] : jobs) {
    rewrite_architecture_tests(job);
    rewrite_variables(job);
    rewrite_launches(job);
    rewrite_includes(job, files);
  }
  spread_support(jobs, units);
  for (auto &[path, job] : jobs) {
    const auto is_c_that_has_it = [&](const unit &each) {
      return each.is_c() && each.headers.contains(job.path);
    };
    const bool is_c = job.wanted.runtime != runtime_kind::api && std::ranges::any_of(units, is_c_that_has_it);
    if (is_c && job.known.uses_cuda())
      job.findings[0].insert({"CUDA in C",
                              "SYCL is C++; compile the sources that use this file as C++, and migrate again",
                              false, true});
    // No one path leads from a linked header to the support header, so it relies on its unit.
    const bool relies_on_unit = files.is_linked(path) && std::ranges::count(units, path, &unit::file) == 0;
    if (job.needs_support && !is_c && !relies_on_unit)
      include_support(job, files.support_header().lexically_relative(files.new_name(path).parent_path()));
    mark_findings(job);
  }
}

/// Whether the project needs a part of NVIDIA's libraries that the layer does not have.
bool needs_nvidia(const knowledge &known, layer &parts) {
  for (const auto &[path, file] : known.files)
    for (const auto &[at, use] : file.names)
      if (!use.library.empty() && !file.is_in_unused_helper(at) && !parts.source_of(use.cuda_name))
        return true;
  return false;
}

bool needs_api(const std::map<fs::path, file_job> &jobs) {
  for (const auto &[path, job] : jobs)
    for (const auto &[where, findings] : job.findings)
      if (std::ranges::any_of(findings, &finding::needs_api))
        return true;
  return false;
}

} // namespace

exit_status migrate(build_plan plan, const settings &asked, const tools::installation &home) {
  const knowledge known = parse_all(plan.units, asked, home);
  const tree files(asked.in, known, plan.units);
  layer parts(home);
  std::optional<needs> wanted;
  std::map<fs::path, file_job> jobs;
  const auto rewrite_for = [&](runtime_kind runtime) {
    jobs.clear();
    wanted.emplace(parts, runtime);
    for (const auto &[path, file] : known.files)
      if (files.holds(path))
        jobs.emplace(path, file_job{path, source(tools::read_file(path).value()), file, known, *wanted});
    rewrite_all(jobs, plan.units, files);
  };
  // Only a first pass tells which names matter, since it drops some arguments and unused functions.
  rewrite_for(needs_nvidia(known, parts) ? runtime_kind::nvidia : runtime_kind::sycl);
  if (wanted->runtime == runtime_kind::sycl && needs_api(jobs))
    rewrite_for(runtime_kind::api);

  output_files changed;
  for (const auto &[path, job] : jobs) {
    if (std::string text = job.code.result(); text != tools::read_file(path))
      changed[files.new_name(path)] = std::move(text);
    for (const auto &[header, first] : job.libraries)
      wanted->libraries.insert(header);
  }
  const std::size_t rewritten = changed.size();
  const support_files support = write_support(*wanted, known, asked.architecture, files.support_header());
  changed[files.support_header()] = support.header;
  if (!support.source.empty())
    changed[files.support_source()] = support.source;
  changed["CMakeLists.txt"] = cmake_lists(plan, files, *wanted);
  const summary found = summarise(jobs, files);
  const bool is_diff = asked.out_root.empty();
  std::FILE *out = is_diff ? stderr : stdout;
  if (is_diff) {
    files.print_diff(changed);
  } else {
    if (!found.report.empty())
      changed[files.report()] = found.report;
    for (const std::string &notice : write_output(asked.out_root, files, changed))
      std::fprintf(out, "note: %s\n", notice.c_str());
  }
  std::fputs((is_diff ? found.report : found.causes).c_str(), out);
  std::fprintf(out, "Files rewritten: %zu. Places that need attention, each marked MIGRATE: %zu.\n",
               rewritten, found.errors);
  if (!is_diff && found.report != found.causes)
    std::fprintf(out, "Every place is listed in %s\n", (asked.out_root / files.report()).c_str());
  return found.errors == 0 ? migrated : needs_attention;
}

} // namespace falx::migrate
