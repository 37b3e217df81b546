#include "migrate/migration.hpp"

#include "common/files.hpp"
#include "common/text.hpp"
#include "migrate/analysis/parse.hpp"
#include "migrate/project/cmake_lists.hpp"
#include "migrate/project/support_header.hpp"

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
    const std::string name = units[i].file.lexically_relative(asked.in_root);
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
    if (is_needed && !each.is_c())
      main.needs_support = true;
  }
}

void rewrite_all(std::map<fs::path, file_job> &jobs, const std::vector<unit> &units, const tree &files) {
  for (auto &[path, job] : jobs) {
    rewrite_names(job);
    rewrite_architecture_tests(job);
    rewrite_variables(job);
  }
  for (auto &[path, job] : jobs) {
    rewrite_launches(job);
    rewrite_includes(job, files);
  }
  spread_support(jobs, units);
  for (auto &[path, job] : jobs) {
    const auto is_c_that_has_it = [&](const unit &each) {
      return each.is_c() && each.headers.contains(job.path);
    };
    const auto uses_runtime = [](const auto &entry) { return entry.second.cuda_name.starts_with("cuda"); };
    const bool is_c = std::ranges::any_of(units, is_c_that_has_it);
    if (is_c && std::ranges::any_of(job.known.names, uses_runtime))
      job.flag(0, "CUDA in C",
               "SYCL is C++; compile the sources that use this file as C++, and migrate again");
    if (job.needs_support && !is_c)
      include_support(job, files.support_header().lexically_relative(files.new_name(path).parent_path()));
    comment_on_findings(job);
  }
}

/// Lines are those of the input. Returns how many places need attention.
std::size_t print_summary(std::FILE *out, const std::map<fs::path, file_job> &jobs, const tree &files) {
  std::size_t count = 0;
  for (const std::string &notice : files.notices())
    std::fprintf(out, "note: %s\n", notice.c_str());
  for (const auto &[path, job] : jobs) {
    const std::string name = path.lexically_relative(files.root());
    for (const auto &[header, first] : job.libraries)
      std::fprintf(out, "%s:%u: note: what %s declares stays, and needs an NVIDIA GPU\n", name.c_str(),
                   job.code[first].line, header.c_str());
    for (const auto &[where, findings] : job.findings)
      for (const finding &each : findings) {
        std::fprintf(out, "%s:%u: %s: %s\n", name.c_str(), job.code[where].line, each.subject.c_str(),
                     each.advice.c_str());
        ++count;
      }
  }
  return count;
}

} // namespace

exit_status migrate(std::vector<unit> units, const settings &asked, const tools::installation &home) {
  const knowledge known = parse_all(units, asked, home);
  const tree files(asked.in_root, asked.build, known);
  needs wanted;
  std::map<fs::path, file_job> jobs;
  for (const auto &[path, file] : known.files)
    if (files.holds(path))
      jobs.emplace(path, file_job{path, source(tools::read_file(path).value()), file, known, wanted});
  rewrite_all(jobs, units, files);

  output_files changed;
  for (const auto &[path, job] : jobs) {
    if (std::string text = job.code.result(); text != tools::read_file(path))
      changed[files.new_name(path)] = std::move(text);
    for (const auto &[header, first] : job.libraries)
      wanted.libraries.insert(header);
  }
  const std::size_t rewritten = changed.size();
  changed[files.support_header()] =
      support_header(home.migration_files(), wanted, {asked.architecture, known.toolkit_version});
  changed["CMakeLists.txt"] = cmake_lists(units, files, wanted);
  const bool is_diff = asked.out_root.empty();
  if (is_diff)
    files.print_diff(changed);
  else
    files.write(asked.out_root, changed);

  std::FILE *out = is_diff ? stderr : stdout;
  const std::size_t places = print_summary(out, jobs, files);
  std::fprintf(out, "Files rewritten: %zu. Places that need attention, each marked MIGRATE: %zu.\n",
               rewritten, places);
  return places == 0 ? migrated : needs_attention;
}

} // namespace falx::migrate
