#include "migrate/project/cmake_lists.hpp"

#include "common/text.hpp"

namespace falx::migrate {
namespace {

using tools::words;

constexpr std::string_view sycl_setup = R"(
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O3)
endif()
set(CMAKE_CXX_STANDARD 17)
find_package(Threads REQUIRED)

# Falx if CMAKE_PREFIX_PATH leads to it; otherwise the C++ compiler must take -fsycl, as DPC++ does.
find_package(Falx QUIET)
function(use_sycl target)
  if(Falx_FOUND)
    add_sycl_to_target(TARGET ${target})
  else()
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fsycl>)
    target_link_options(${target} PRIVATE -fsycl)
  endif()
  # nvcc only warns of these.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-narrowing -Wno-register>)
  target_link_libraries(${target} PRIVATE Threads::Threads ${libraries})
endfunction()
)";

/// One argument, whatever it holds. `prefix` may name a variable.
std::string quoted(const std::string &text, const std::string &prefix = "") {
  std::string result = '"' + prefix;
  for (const char letter : text)
    result.append(std::string_view("\"\\$;").find(letter) == std::string_view::npos ? "" : "\\") += letter;
  return result + '"';
}

std::string identifier(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return !std::isalnum(letter) && letter != '-'; }, '_');
  return text.empty() ? "project" : text;
}

std::string path_in_output(const fs::path &path, const tree &files) {
  if (!is_within(files.root(), path))
    return quoted(path);
  const fs::path name = files.holds(path) ? files.new_name(path) : path.lexically_relative(files.root());
  return quoted(name == "." ? "" : '/' + name.string(), "${PROJECT_SOURCE_DIR}");
}

std::string source_properties(const unit &source, const tree &files) {
  const auto joined = [](words::const_iterator flag) { return flag[0] + flag[1]; };
  std::map<std::string, words> properties;
  for (auto flag = source.flags.begin(); flag != source.flags.end(); ++flag) {
    if (tools::matches(*flag, "-I -isystem -iquote"))
      properties["INCLUDE_DIRECTORIES"].push_back(path_in_output(*++flag, files));
    else if (*flag == "-include" && fs::path(flag[1]).is_absolute())
      tools::append(properties["COMPILE_OPTIONS"], {quoted(*flag), path_in_output(*++flag, files)});
    else if (tools::matches(*flag, "-D -U"))
      properties["COMPILE_OPTIONS"].push_back(quoted(joined(flag++)));
    else if (!tools::matches(*flag, "-l* -L*") && (!source.is_c() || !flag->starts_with("-std")))
      properties["COMPILE_OPTIONS"].push_back(quoted(*flag));
  }
  if (source.is_cuda && source.file.extension() == ".c")
    properties["LANGUAGE"] = {"CXX"};
  std::string text;
  for (const auto &[name, values] : properties)
    text += "set_property(SOURCE " + quoted(files.new_name(source.file)) + " PROPERTY " + name + " " +
            tools::join(values, " ") + ")\n";
  return text;
}

/// They keep their order, which matters among static ones.
std::string libraries(const std::vector<unit> &units, const tree &files, const needs &wanted) {
  words targets, folders;
  const auto add = [](words &list, const std::string &word) {
    if (std::ranges::count(list, word) == 0)
      list.push_back(word);
  };
  for (const unit &each : units)
    for (const std::string &flag : each.flags)
      if (tools::matches(flag, "-fopenmp -l*"))
        add(targets, quoted(flag));
      else if (flag.starts_with("-L"))
        add(folders, path_in_output(flag.substr(2), files));
  for (const std::string &header : wanted.libraries)
    for (const std::string name : {"cublasLt", "cublas", "cufft", "curand", "cusparse", "cusolver", "cudnn"})
      if (header.starts_with(name))
        add(targets, name == "cudnn" ? name : "CUDA::" + name);
  std::string text;
  if (!wanted.libraries.empty()) {
    text = "\nfind_package(CUDAToolkit REQUIRED)\n";
    add(targets, "CUDA::cudart");
  }
  if (!folders.empty())
    text += "link_directories(" + tools::join(folders, " ") + ")\n";
  return targets.empty() ? text : text + "set(libraries " + tools::join(targets, " ") + ")\n";
}

} // namespace

std::string cmake_lists(const std::vector<unit> &units, const tree &files, const needs &wanted) {
  const std::string project = identifier(files.root().filename());
  const bool has_c = std::ranges::any_of(units, &unit::is_c);
  std::string text =
      "cmake_minimum_required(VERSION 3.21)\nproject(" + project + (has_c ? " C" : "") + " CXX)\n";
  text.append(sycl_setup).append(libraries(units, files, wanted));
  for (const fs::path &folder : wanted.outside_folders)
    text += "add_compile_options(" + quoted("-idirafter" + folder.string()) + ")\n";

  std::map<fs::path, const unit *> sources; // A source that was compiled twice keeps its first flags.
  for (const unit &each : units)
    sources.try_emplace(files.new_name(each.file), &each);
  words shared;
  text += '\n';
  for (const auto &[name, source] : sources) {
    text += source_properties(*source, files);
    if (!source->has_main)
      shared.push_back(quoted(name));
  }
  const std::string library = project + "_library";
  if (!shared.empty())
    text +=
        "add_library(" + library + " STATIC " + tools::join(shared, " ") + ")\nuse_sycl(" + library + ")\n";

  std::set<std::string> taken = {library, "all", "clean", "help", "install", "test"};
  for (const auto &[name, source] : sources) {
    if (!source->has_main)
      continue;
    std::string program = identifier(source->file.stem());
    while (!taken.insert(program).second)
      program += '_';
    text += "add_executable(" + program + " " + quoted(name) + ")\nuse_sycl(" + program + ")\n";
    if (!shared.empty())
      text += "target_link_libraries(" + program + " PRIVATE " + library + ")\n";
  }
  return text;
}

} // namespace falx::migrate
