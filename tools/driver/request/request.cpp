#include "driver/request/request.hpp"

#include "driver/request/device_flags.hpp"
#include "driver/request/dpcpp_flags.hpp"

#include <falx/abi/switches.hpp>

#include <stdexcept>
#include <utility>

namespace falx::tools {
namespace {

using role = argument::role;

constexpr std::string_view flags_with_a_separate_value =
    "-o -x -D -U -I -L -l -B -F -T -u -e -z -MF -MT -MQ -MJ -isystem -iquote -idirafter -isysroot -iprefix "
    "-iwithprefix -iwithprefixbefore -include -include-pch -imacros -ivfsoverlay -target -arch -rpath -mllvm "
    "--sysroot --param --config --serialize-diagnostics -Xclang -Xlinker -Xassembler -Xpreprocessor "
    "-Xanalyzer -Xarch_* -Xoffload-linker* -Xopenmp-target* -resource-dir -dumpdir -cxx-isystem "
    "-isystem-after "
    "--output --language --include --define-macro -fp-model";

constexpr std::string_view incidental_flags =
    "-c -S -emit-llvm -fsyntax-only -v -### -pipe -w -W* -R* -pedantic* -M* -L* -l* -T* -u -e -z "
    "-Xlinker "
    "-rpath -shared -rdynamic -pie -no-pie -static* -s -fuse-ld=* --ld-path=* -mllvm -fdiagnostics-* "
    "-fcolor-diagnostics -fno-color-diagnostics -ferror-limit=* -ftemplate-backtrace-limit=* -ftime-* "
    "--serialize-diagnostics";

words switches_in(const std::string &list) {
  const words valid(std::begin(abi::compiler_switches), std::end(abi::compiler_switches));
  words names = split(list, ",");
  for (const std::string &name : names)
    if (std::ranges::count(valid, name) == 0)
      throw std::runtime_error("--falx-disable names '" + name + "'; the valid names are " +
                               join(valid, ", "));
  return names;
}

role role_of_language(const std::string &language) {
  if (language.starts_with("c++"))
    return language.find("-header") != language.npos ? role::header : role::source;
  return language == "pcm" ? role::module : role::foreign;
}

role role_of_extension(const std::string &extension) {
  if (matches(extension, ".cpp .cc .cxx .c++ .cp .C .CC .CPP .CXX .C++ .c .ii .cppm .ccm .cxxm .c++m .iim"))
    return role::source;
  if (matches(extension, ".h .H .hh .hpp .hxx"))
    return role::header;
  if (extension == ".pcm")
    return role::module;
  return matches(extension, ".s .S .ll .bc .i .cu") ? role::foreign : role::linked;
}

/// GCC's long names for the flags that the driver must understand.
words with_short_name(words spelling) {
  constexpr std::pair<std::string_view, const char *> names[] = {{"--output", "-o"},
                                                                 {"--language", "-x"},
                                                                 {"--define-macro", "-D"},
                                                                 {"--compile", "-c"},
                                                                 {"--preprocess", "-E"}};
  for (const auto &[name, short_name] : names)
    if (const auto rest = after(name, spelling[0]); rest && rest->empty())
      spelling[0] = short_name;
    else if (rest && rest->starts_with('='))
      return {short_name, rest->substr(1)};
  return spelling;
}

class parser {
public:
  request parse(const words &line) {
    for (auto next = line.begin(); next != line.end();) {
      words spelling = {*next++};
      if (takes_a_separate_value(spelling[0])) {
        if (next == line.end())
          throw std::runtime_error("'" + spelling[0] + "' needs a value");
        spelling.push_back(*next++);
      }
      if (spelling[0] == "-" || !spelling[0].starts_with('-'))
        add_file(spelling[0]);
      else if (matches(spelling[0], device_flag_carriers))
        device_flags_.push_back(spelling);
      else if (!take_falx_flag(spelling[0]) && !take_dpcpp_flag(spelling, result_))
        add_flag(with_short_name(spelling));
    }
    settle_device_flags();
    result_.strict |= environment("FALX_STRICT") == "1";
    return result_;
  }

private:
  /// clang compiles a .cu file for the device too, and so has a use for two of the carriers.
  void settle_device_flags() {
    for (const words &spelling : device_flags_)
      if (matches(spelling[0], "-Xarch_device -Xcuda-ptxas") && result_.has_cuda_input())
        add(role::language, spelling, "");
      else
        apply_device_flags(spelling[0], spelling[1], result_);
  }

  bool take_falx_flag(const std::string &flag) {
    if (const auto list = after("--falx-targets=", flag))
      result_.targets.add_falx_list(*list);
    else if (matches(flag, "--acpp-targets=* --hipsycl-targets=*"))
      take_adaptivecpp_targets(flag.substr(flag.find('=') + 1));
    else if (const auto name = after("--falx-flow=", flag))
      result_.named_flow = flow_called(*name);
    else if (const auto compiler = after("--falx-cxx=", flag))
      result_.compiler = *compiler;
    else if (const auto folder = after("--falx-keep=", flag))
      result_.keep = *folder;
    else if (const auto dumps = after("--falx-dump=", flag))
      result_.dump = *dumps;
    else if (const auto names = after("--falx-disable=", flag))
      append(result_.disabled, switches_in(*names));
    else if (const auto mode = after("--falx-device-parse=", flag))
      result_.device_parse = device_parse_called(*mode);
    else if (const auto toolkit = after("--cuda-path=", flag))
      result_.cuda_path = *toolkit;
    else if (matches(flag, "--rocm-path=* --rocm-device-lib-path=*"))
      result_.rocm_path = flag.substr(flag.find('=') + 1);
    else if (flag == "--falx-narrow-sub-groups")
      result_.narrow_sub_groups = true;
    else if (flag == "--falx-pedantic")
      result_.pedantic = true;
    else if (flag == "--falx-check")
      result_.check = true;
    else if (flag == "--falx-report")
      result_.report = true;
    else if (flag == "--falx-strict")
      result_.strict = true;
    else if (flag == "--help")
      result_.help = true;
    else if (flag == "--version")
      result_.version = true;
    else if (flag.starts_with("--falx-cuda=")) // `asks_for_portable_cuda` has read it.
      return true;
    else if (flag.starts_with("--falx"))
      throw std::runtime_error("unknown option '" + flag + "'; 'falx++ --help' lists Falx's options");
    else
      return false;
    return true;
  }

  static flow flow_called(const std::string &name) {
    if (!matches(name, "compiler library nvcc"))
      throw std::runtime_error("there is no flow '" + name + "'; the flows are compiler, library and nvcc");
    return name == "compiler" ? flow::compiler : name == "library" ? flow::library : flow::nvcc;
  }

  static std::string device_parse_called(const std::string &mode) {
    if (!matches(mode, "auto always never"))
      throw std::runtime_error("--falx-device-parse is '" + mode + "'; it takes auto, always or never");
    return mode;
  }

  /// Two of AdaptiveCpp's targets name a flow as well.
  void take_adaptivecpp_targets(const std::string &list) {
    result_.targets.add_adaptivecpp_list(list);
    if (list.find("cuda-nvcxx") != std::string::npos) {
      result_.named_flow = flow::nvcc;
      if (result_.compiler.empty())
        result_.compiler = "nvc++";
    } else if (list == "omp.library-only") {
      result_.named_flow = flow::library;
    }
  }

  void add_file(const std::string &file) {
    const std::string extension = fs::path(file).extension();
    // clang warns of a -x that no file follows, so that of a .sycl file is undone only before another.
    if (std::exchange(after_sycl_file_, extension == ".sycl") && language_ == "none")
      add_flag({"-x", "none"});
    if (language_ != "none")
      add(role_of_language(language_), {file}, file);
    else if (extension == ".sycl")
      add(role::source, {"-x", "c++", file}, file);
    else
      add(file == "-" ? role::source : role_of_extension(extension), {file}, file);
  }

  void add_flag(const words &spelling) {
    const std::string &flag = spelling[0];
    const auto value_of = [&](std::string_view name) {
      return flag == name ? std::optional(spelling[1]) : after(name, flag);
    };
    if (matches(flag, "-E -M -MM"))
      result_.last_stage = stage::preprocess;
    else if (matches(flag, "-c -S -fsyntax-only --precompile --analyze"))
      result_.last_stage = std::min(result_.last_stage, stage::compile);

    if (const auto language = value_of("-x")) {
      language_ = *language;
      return add(role::incidental, spelling, language_);
    }
    if (const auto file = value_of("-o"))
      return add(role::output, spelling, *file);
    for (const std::string_view name : {"-D", "-U"})
      if (const auto macro = value_of(name))
        return add(role::macro, spelling, macro->substr(0, macro->find_first_of("=(")));
    for (const std::string_view name : {"-I", "-isystem", "-iquote", "-idirafter"})
      if (const auto folder = value_of(name))
        return add(role::search, spelling, *folder);
    const bool incidental = matches(flag, incidental_flags) && !flag.starts_with("-Wp,");
    add(incidental ? role::incidental : role::language, spelling, "");
  }

  void add(role kind, const words &spelling, const std::string &subject) {
    result_.arguments.push_back({kind, spelling, subject});
  }

  request result_;
  std::vector<words> device_flags_;
  std::string language_ = "none"; ///< As the last `-x` set it.
  bool after_sycl_file_ = false;
};

} // namespace

words request::subjects(role kind) const {
  words found;
  for (const argument &each : arguments)
    if (each.kind == kind)
      found.push_back(each.subject);
  return found;
}

std::optional<std::string> request::output() const {
  const words named = subjects(role::output);
  return named.empty() ? std::nullopt : std::optional(named.back());
}

bool request::has_cxx_input() const {
  return std::ranges::any_of(arguments, [](const argument &each) {
    return each.kind == role::source || each.kind == role::header || each.kind == role::module;
  });
}

bool request::has_cuda_input() const {
  return std::ranges::any_of(subjects(role::foreign), [](auto &file) { return file.ends_with(".cu"); });
}

bool request::links() const {
  // A program may come wholly from libraries. Beside a header, those flags are just a project's usual ones.
  const bool names_libraries = has_flag("-l* -Wl,* -Xlinker") && subjects(role::header).empty();
  const auto is_linked = [](const argument &each) { return each.is_input() && each.kind != role::header; };
  return last_stage == stage::link && (names_libraries || std::ranges::any_of(arguments, is_linked));
}

bool request::has_flag(std::string_view patterns) const {
  return std::ranges::any_of(arguments,
                             [&](const argument &each) { return matches(each.spelling[0], patterns); });
}

bool takes_a_separate_value(const std::string &flag) {
  return matches(flag, flags_with_a_separate_value) || matches(flag, device_flag_carriers);
}

request parse_request(const words &command_line) { return parser().parse(command_line); }

} // namespace falx::tools
