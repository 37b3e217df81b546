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
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-narrowing -Wno-register
    -Wno-reserved-user-defined-literal -Wno-dynamic-exception-spec -fno-strict-return>)
  # As under nvcc, a store through a pointer of another type is seen, and a cast to an integer saturates.
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-fno-strict-aliasing -fno-strict-float-cast-overflow -DCU_HAS_FLAGS>)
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
  const std::optional<fs::path> name = files.name_in_output(path);
  return name ? quoted(*name == "." ? "" : '/' + name->string(), "${PROJECT_SOURCE_DIR}") : quoted(path);
}

/// Of a source or a target.
using properties = std::map<std::string, words>;

properties properties_of(const unit &source, const tree &files) {
  const auto joined = [](words::const_iterator flag) { return flag[0] + flag[1]; };
  properties found;
  for (auto flag = source.flags.begin(); flag != source.flags.end(); ++flag) {
    if (tools::matches(*flag, "-I -isystem -iquote"))
      found["INCLUDE_DIRECTORIES"].push_back(path_in_output(*++flag, files));
    else if (*flag == "-include" &&
             fs::path(flag[1]).is_absolute()) // Joined, since CMake drops a repeated word.
      found["COMPILE_OPTIONS"].push_back(path_in_output(*++flag, files).insert(1, "--include="));
    else if (*flag == "-include")
      found["COMPILE_OPTIONS"].push_back(quoted("--include=" + *++flag));
    else if (tools::matches(*flag, "-D -U"))
      found["COMPILE_OPTIONS"].push_back(quoted(joined(flag++)));
    else if (!tools::matches(*flag, "-l* -L*") && !flag->starts_with(architecture_flag) &&
             (!source.is_c() || !flag->starts_with("-std")))
      found["COMPILE_OPTIONS"].push_back(quoted(*flag));
  }
  return found;
}

std::string set_properties(const std::string &owner, const properties &all) {
  std::string text;
  for (const auto &[name, values] : all)
    text.append("set_property(").append(owner) +=
        " APPEND PROPERTY " + name + " " + tools::join(values, " ") + ")\n";
  return text;
}

class target_names {
public:
  std::string claim(const std::string &wanted) {
    std::string name = identifier(wanted);
    while (!taken_.insert(name).second)
      name += '_';
    return name;
  }

private:
  std::set<std::string> taken_ = {"all", "clean", "help", "install", "test", "cuda_support"};
};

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

/// A program and its shared libraries must have one runtime between them.
std::string support_library(const build_plan &plan, const tree &files) {
  const bool is_shared =
      std::ranges::count(plan.targets, build_step::product::shared_library, &target::kind) != 0;
  return std::string("\nadd_library(cuda_support ") + (is_shared ? "SHARED " : "STATIC ") +
         quoted(files.support_source()) + R"()
use_sycl(cuda_support)
target_compile_options(cuda_support PRIVATE -O1)
target_link_libraries(cuda_support PRIVATE ${CMAKE_DL_LIBS})
list(APPEND libraries cuda_support)
)";
}

/// The sources without `main` are objects and no archive, from which the linker would leave out one that only
/// registers itself.
std::string guessed_targets(const std::vector<unit> &units, const tree &files) {
  std::map<fs::path, const unit *> sources; // A source that was compiled twice keeps its first flags.
  for (const unit &each : units)
    sources.try_emplace(files.new_name(each.file), &each);
  words shared;
  std::string text = "\n";
  for (const auto &[name, source] : sources) {
    text += set_properties("SOURCE " + quoted(name), properties_of(*source, files));
    if (!source->has_main)
      shared.push_back(quoted(name));
  }
  target_names names;
  const std::string library = names.claim(files.root().filename().string() + "_library");
  const bool has_programs = shared.size() < sources.size();
  if (!shared.empty())
    text += "add_library(" + library + (has_programs ? " OBJECT " : " STATIC ") + tools::join(shared, " ") +
            ")\nuse_sycl(" + library + ")\n";
  for (const auto &[name, source] : sources) {
    if (!source->has_main)
      continue;
    const std::string program = names.claim(source->file.stem());
    text += "add_executable(" + program + " " + quoted(name) + ")\nuse_sycl(" + program + ")\n";
    if (!shared.empty())
      text += "target_link_libraries(" + program + " PRIVATE " + library + ")\n";
  }
  return text;
}

/// Writes the targets of the project's own build. Two of them may compile one source with different flags, so
/// flags belong to targets, and sources whose flags differ from the first's become a library of objects.
class target_writer {
public:
  target_writer(const build_plan &plan, const tree &files) : plan_(plan), files_(files) {
    for (const target &each : plan.targets)
      name_by_output_[each.output] = names_.claim(bare_name(each));
  }

  std::string text() {
    if (std::ranges::count(plan_.targets, build_step::product::shared_library, &target::kind) != 0)
      text_ += "set(CMAKE_POSITION_INDEPENDENT_CODE ON)\n";
    std::set<std::size_t> linked;
    for (const target &each : plan_.targets) {
      write(each);
      linked.insert(each.units.begin(), each.units.end());
    }
    target rest = {build_step::product::static_library, "objects"};
    for (std::size_t place = 0; place < plan_.units.size(); ++place)
      if (!linked.contains(place))
        rest.units.push_back(place);
    name_by_output_[rest.output] = names_.claim("objects");
    if (!rest.units.empty())
      write(rest);
    return text_;
  }

private:
  using group = std::pair<properties, words>;

  static std::string bare_name(const target &made) {
    const std::string file = made.output.filename(), stem = file.substr(0, file.find('.'));
    return made.kind == build_step::product::program ? file : tools::after("lib", stem).value_or(stem);
  }

  std::vector<group> groups_of(const target &made) const {
    std::vector<group> groups;
    for (const std::size_t place : made.units) {
      const properties own = properties_of(plan_.units[place], files_);
      auto same = std::ranges::find(groups, own, &group::first);
      if (same == groups.end())
        same = groups.insert(same, {own, {}});
      same->second.push_back(quoted(files_.new_name(plan_.units[place].file)));
    }
    groups.resize(std::max<std::size_t>(groups.size(), 1));
    return groups;
  }

  void declare(const std::string &name, build_step::product kind, const group &sources) {
    using enum build_step::product;
    text_ += kind == program ? "add_executable(" : "add_library(";
    text_ += name + (kind == program          ? " "
                     : kind == objects        ? " OBJECT "
                     : kind == static_library ? " STATIC "
                                              : " SHARED ");
    text_ += tools::join(sources.second, " ") + ")\n" + set_properties("TARGET " + name, sources.first);
    text_ += "use_sycl(" + name + ")\n";
  }

  std::string library_for(const std::string &input) const {
    if (const auto own = name_by_output_.find(input); own != name_by_output_.end())
      return own->second;
    return input.starts_with('-') ? quoted(input) : path_in_output(input, files_);
  }

  void write(const target &made) {
    const std::string &name = name_by_output_.at(made.output);
    std::vector<group> groups = groups_of(made);
    text_ += '\n';
    for (std::size_t n = 1; n < groups.size(); ++n) {
      const std::string part = names_.claim(name + "_part" + std::to_string(n + 1));
      declare(part, build_step::product::objects, groups[n]);
      groups[0].second.push_back("$<TARGET_OBJECTS:" + part + ">");
    }
    if (groups[0].second.empty()) // CMake wants a source even where all the code is in libraries.
      groups[0].second.push_back(quoted(files_.support_header()));
    groups[0].first["LINKER_LANGUAGE"] = {"CXX"};
    if (file_names_.insert(made.output.filename()).second && name != bare_name(made))
      groups[0].first["OUTPUT_NAME"] = {quoted(bare_name(made))};
    words linked;
    for (const std::string &input : made.libraries)
      if (input.starts_with("-L"))
        groups[0].first["LINK_DIRECTORIES"].push_back(path_in_output(input.substr(2), files_));
      else
        linked.push_back(library_for(input));
    declare(name, made.kind, groups[0]);
    if (!linked.empty())
      text_ += "target_link_libraries(" + name + " PRIVATE " + tools::join(linked, " ") + ")\n";
  }

  const build_plan &plan_;
  const tree &files_;
  target_names names_;
  std::map<fs::path, std::string> name_by_output_;
  std::set<fs::path> file_names_; ///< All products share one folder, so only the first keeps a name.
  std::string text_;
};

} // namespace

std::string cmake_lists(const build_plan &plan, const tree &files, const needs &wanted) {
  const bool has_c = std::ranges::any_of(plan.units, &unit::is_c);
  std::string text = "cmake_minimum_required(VERSION 3.21)\nproject(" + identifier(files.root().filename()) +
                     (has_c ? " C" : "") + " CXX)\n";
  text.append(sycl_setup).append(libraries(plan.units, files, wanted));
  if (wanted.runtime == runtime_kind::api)
    text += support_library(plan, files);
  for (const fs::path &folder : wanted.outside_folders)
    text += "add_compile_options(" + quoted("-idirafter" + folder.string()) + ")\n";
  for (const unit &each : plan.units)
    if (each.is_cuda && each.file.extension() == ".c")
      text += "set_property(SOURCE " + quoted(files.new_name(each.file)) + " PROPERTY LANGUAGE CXX)\n";
  return text +
         (plan.targets.empty() ? guessed_targets(plan.units, files) : target_writer(plan, files).text());
}

} // namespace falx::migrate
