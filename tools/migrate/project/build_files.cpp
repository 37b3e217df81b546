#include "migrate/project/build_files.hpp"

#include "common/process.hpp"
#include "common/response_file.hpp"
#include "migrate/analysis/paths.hpp"
#include "migrate/project/shell_lines.hpp"

#include <fnmatch.h>

namespace falx::migrate {
namespace {

std::string output_of(tools::words command, const tools::words &settings) {
  const std::string program = command.front();
  command.insert(command.begin(), {"env", "-u", "MAKEFLAGS", "LC_ALL=C"});
  tools::append(command, settings);
  const tools::process_result result = tools::capture(command);
  if (!result.succeeded)
    throw std::runtime_error(program + " failed, as below. Give its settings after --, or record the build " +
                             "with --intercept\n" + result.output);
  return result.output;
}

/// CMake's older module, FindCUDA, compiles each source by a script that begins with its settings.
build_step step_of_script(const fs::path &script) {
  const std::string text = tools::read_file(script).value_or("");
  const auto setting = [&](const std::string &name) {
    const std::size_t line = text.find("\nset(" + name + ' '), first = text.find(' ', line);
    const std::size_t end = std::min(text.find(") #", first), text.find(")\n", first));
    std::string value = line == text.npos ? "" : text.substr(first + 1, end - first - 1);
    if (value.starts_with("[==["))
      return tools::split(value.substr(4, value.size() - 8), ";");
    std::ranges::replace(value, ';', ' ');
    return tools::split_quoted(value);
  };
  tools::words command = {"nvcc", "-c", setting("source_file").at(0), "-o",
                          setting("generated_file_internal").at(0)};
  for (const char *flags : {"CUDA_NVCC_FLAGS", "nvcc_flags", "CMAKE_HOST_FLAGS"})
    tools::append(command, setting(flags));
  for (const std::string &folder : setting("CUDA_NVCC_INCLUDE_DIRS"))
    command.push_back("-I" + folder);
  for (const std::string &macro : setting("CUDA_NVCC_COMPILE_DEFINITIONS"))
    command.push_back("-D" + macro);
  return read_step(command, script.parent_path());
}

std::vector<build_step> steps_of_cmake(const fs::path &project, const tools::words &settings,
                                       const fs::path &toolkit) {
  fs::path build = project / "generated";
  while (fs::exists(build))
    build += '_';
  tools::words command = {"cmake", "-S", project,          "-B",
                          build,   "-G", "Unix Makefiles", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"};
  if (fs::exists(toolkit / "bin/nvcc"))
    command.push_back("-DCMAKE_CUDA_COMPILER=" + (toolkit / "bin/nvcc").string());
  output_of(command, settings);

  std::vector<build_step> steps;
  if (fs::exists(build / "compile_commands.json"))
    steps = read_steps(build);
  std::set<fs::path> scripts; // Each is FOLDER/CMakeFiles/TARGET.dir/link.txt, and runs in FOLDER.
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(build))
    if (entry.path().filename() == "link.txt")
      scripts.insert(entry);
    else if (fnmatch("*_generated_*.o.*cmake", entry.path().filename().c_str(), 0) == 0)
      steps.push_back(step_of_script(entry));
  for (const fs::path &script : scripts)
    std::ranges::move(steps_of_lines(tools::read_file(script).value_or(""),
                                     script.parent_path().parent_path().parent_path()),
                      std::back_inserter(steps));
  return steps;
}

std::vector<build_step> steps_of_project(const fs::path &project, const tools::words &settings,
                                         const fs::path &toolkit) {
  if (fs::exists(project / "CMakeLists.txt"))
    return steps_of_cmake(project, settings, toolkit);
  return steps_of_lines(output_of({"make", "--dry-run", "--always-make", "-w", "-C", project}, settings),
                        project);
}

} // namespace

configured_project::configured_project(fs::path root, const tools::words &settings, const fs::path &toolkit)
    : root_(std::move(root)), mirror_(fs::canonical(scratch_.path())),
      copy_(mirror_ / root_.relative_path()) {
  const auto is_there = [&](const std::string &name) { return fs::exists(root_ / name); };
  if (std::ranges::none_of(tools::split("CMakeLists.txt GNUmakefile makefile Makefile", " "), is_there))
    throw std::runtime_error(root_.string() +
                             " has neither a CMakeLists.txt nor a Makefile; name its sources, " +
                             "or record its build with --intercept");
  if (is_within(root_, mirror_))
    throw std::runtime_error("the temporary folder is within the project; set TMPDIR to one outside it");
  make_copy();
  plan_ = plan_of(steps_of_project(copy_, settings, toolkit));
  if (plan_.units.empty())
    throw std::runtime_error("the build of " + root_.string() + " shows no command that compiles; name a " +
                             "target after --, or record the build with --intercept");
  leave_copy();
}

void configured_project::make_copy() const {
  fs::create_directories(copy_);
  for (fs::path folder = root_; folder.has_relative_path(); folder = folder.parent_path())
    for (const fs::directory_entry &neighbour :
         fs::directory_iterator(folder.parent_path(), fs::directory_options::skip_permission_denied))
      if (neighbour.path() != folder)
        fs::create_symlink(neighbour, mirror_ / neighbour.path().relative_path());
  for (auto entry = fs::recursive_directory_iterator(root_); entry != end(entry); ++entry) {
    const fs::path to = mirror_ / entry->path().relative_path();
    if (entry->path().filename() == ".git") { // A build may ask it for the version.
      fs::create_symlink(*entry, to);
      entry.disable_recursion_pending();
    } else if (entry->is_symlink()) {
      fs::copy_symlink(*entry, to);
    } else if (entry->is_directory()) {
      fs::create_directory(to);
    } else if (entry->is_regular_file()) {
      fs::copy_file(*entry, to);
    }
  }
}

std::string configured_project::in_project(std::string text) const {
  for (std::size_t at = 0; (at = text.find(mirror_.native(), at)) != text.npos;)
    text.erase(at, mirror_.native().size());
  return text;
}

bool configured_project::has_generated_files(const fs::path &folder) const {
  const auto next = generated_.lower_bound(folder);
  return next != generated_.end() && is_within(folder, *next);
}

/// A folder of headers may stand for two: the project's, and the copy's with what was generated there.
tools::words configured_project::flags_in_project(const unit &source) const {
  tools::words flags;
  for (auto flag = source.flags.begin(); flag != source.flags.end(); ++flag) {
    if (!tools::matches(*flag, "-I -isystem -iquote -include") || !is_within(copy_, flag[1])) {
      flags.push_back(in_project(*flag));
      continue;
    }
    const std::string &option = *flag++;
    if (fs::exists(in_project(*flag)))
      tools::append(flags, {option, in_project(*flag)});
    if (has_generated_files(*flag))
      tools::append(flags, {option, *flag});
  }
  const auto is_beside = [&](const fs::path &file) {
    return file.parent_path() == source.file.parent_path();
  };
  if (std::ranges::any_of(generated_, is_beside))
    tools::append(flags, {"-iquote", source.file.parent_path()});
  return flags;
}

void configured_project::leave_copy() {
  for (auto entry = fs::recursive_directory_iterator(copy_); entry != end(entry); ++entry) {
    if (entry->path().filename() == "CMakeFiles")
      entry.disable_recursion_pending();
    else if (tools::matches(entry->path().extension().string(), ".h* .cu* .c .cc .cpp .cxx .inc .inl .def") &&
             !fs::exists(in_project(entry->path())))
      generated_.insert(*entry);
  }
  for (unit &each : plan_.units) {
    if (!fs::exists(each.file))
      throw std::runtime_error(in_project(each.file) +
                               " does not exist before the build; record that with --intercept");
    each.flags = flags_in_project(each);
    if (!generated_.contains(each.file))
      each.file = in_project(each.file);
    each.directory = root_;
  }
  for (target &each : plan_.targets) {
    each.output = in_project(each.output);
    for (std::string &library : each.libraries)
      library = in_project(library);
  }
}

} // namespace falx::migrate
