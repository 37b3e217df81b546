#include "driver/request/nvcc_flags.hpp"

#include "common/installation.hpp"
#include "common/response_file.hpp"
#include "driver/request/request.hpp"

#include <cstdlib>
#include <stdexcept>

namespace falx::tools {
namespace {

/// Each short name, and then the long one. All these take a value, after `=` or as the next word.
constexpr std::pair<std::string_view, std::string_view> nvcc_valued[] = {
    {"-o", "--output-file"},
    {"-x", "--x"},
    {"-I", "--include-path"},
    {"-isystem", "--system-include"},
    {"-include", "--pre-include"},
    {"-D", "--define-macro"},
    {"-U", "--undefine-macro"},
    {"-L", "--library-path"},
    {"-l", "--library"},
    {"-O", "--optimize"},
    {"-std", "--std"},
    {"-arch", "--gpu-architecture"},
    {"-code", "--gpu-code"},
    {"-gencode", "--generate-code"},
    {"-rdc", "--relocatable-device-code"},
    {"-fmad", "--fmad"},
    {"-default-stream", "--default-stream"}, // The null stream keeps all the order that a thread's own would.
    {"-Xcompiler", "--compiler-options"},
    {"-Xlinker", "--linker-options"},
    {"-MF", "--dependency-output"},
    {"-MT", "--dependency-target-name"},
    {"-ftz", "--ftz"},
    {"-prec-div", "--prec-div"},
    {"-prec-sqrt", "--prec-sqrt"},
    {"-ccbin", "--compiler-bindir"},
    {"-cudart", "--cudart"},
    {"-Xptxas", "--ptxas-options"},
    {"-m", "--machine"},
    {"-Xcicc", "--Xcicc"},
    {"-diag-error", "--diag-error"},
    {"-diag-warn", "--diag-warn"},
    {"-Xcudafe", "--Xcudafe"},
    {"-Xnvlink", "--nvlink-options"},
    {"-Xfatbin", "--fatbin-options"},
    {"-maxrregcount", "--maxrregcount"},
    {"-t", "--threads"},
    {"-split-compile", "--split-compile"},
    {"-keep-dir", "--keep-dir"},
    {"-Werror", "--Werror"},
    {"-diag-suppress", "--diag-suppress"},
};

/// They tune NVIDIA's tools, or allow what Falx always allows.
constexpr std::string_view nvcc_needless =
    "-extended-lambda -expt-* -forward-unknown-* -Wno-deprecated-gpu-targets -Wreorder -m64 -lineinfo "
    "-generate-line-info -restrict -res-usage -resource-usage -keep -src-in-ptx -source-in-ptx -dlto "
    "-extra-device-vectorization -allow-unsupported-compiler -compress-mode=* -no-compress "
    "-display-error-number "
    "-cuda-path=* -no-cuda-version-check -static-global-template-stub=* -lcudart* -lcudadevrt -lcuda "
    "-lcurand -lnvToolsExt -lcublas* -lculibos -use-local-env -disable-warnings -Wext-lambda-captures-this "
    "-no-host-device-* -dopt=* -time=*";

class nvcc_reader {
public:
  nvcc_line read(const words &line) {
    for (next_ = line.begin(), end_ = line.end(); next_ != end_;) {
      const std::string word = *next_++;
      if (!word.starts_with('-'))
        add_file(word);
      else if (!take_valued(word))
        take_plain(word);
    }
    // nvcc's -O and -g are for host code, and it optimises device code unless -G is given.
    result_.flags.insert(result_.flags.begin(), debugs_device_ ? "-O0" : level_ == "3" ? "-O3" : "-O2");
    return result_;
  }

private:
  void add_file(const std::string &file) {
    const std::string extension = fs::path(file).extension();
    const std::string language = matches(extension, ".o .a .so")          ? ""
                                 : !language_.empty()                     ? language_
                                 : extension == ".cu"                     ? "cuda"
                                 : extension == ".c"                      ? "c"
                                 : matches(extension, ".cpp .cc .cxx .C") ? "c++"
                                                                          : "";
    if (language.empty())
      result_.linked.push_back(file);
    else
      result_.sources.push_back({file, language});
  }

  bool take_valued(const std::string &word) {
    for (const auto &[name, long_name] : nvcc_valued) {
      std::optional<std::string> value;
      for (const std::string_view spelling : {name, long_name})
        if (word == spelling && (word != "-Werror" || has_kind_of_warning())) {
          if (next_ == end_)
            throw std::runtime_error("'" + word + "' needs a value");
          value = *next_++;
        } else if (!value) {
          value = after(std::string(spelling) + "=", word);
        }
      if (!value && matches(name, "-I -D -U -L -l -O") && !matches(word, "-lib -lineinfo -link"))
        value = after(name, word);
      if (value)
        return apply(std::string(name), *value), true;
    }
    return false;
  }

  bool has_kind_of_warning() const {
    return next_ != end_ &&
           matches(*next_, "all-warnings* cross-* reorder* deprecated-* default-stream* ext-* missing-*");
  }

  void apply(const std::string &name, const std::string &value) {
    if (name == "-o") {
      result_.output = value;
    } else if (name == "-x") {
      language_ = value == "cu" ? "cuda" : value == "none" ? "" : value;
    } else if (name == "-I" || name == "-isystem") {
      // NVIDIA's own headers must not hide Falx's. Its other headers, such as those of NVTX, can still be
      // found.
      for (const fs::path folder : split(value, ","))
        if (!fs::exists(folder / "cuda_runtime_api.h"))
          append(result_.flags, {name, folder});
        else if (!fs::exists(folder / "falx"))
          append(result_.flags, {"-idirafter", folder});
    } else if (matches(name, "-D -U -include -MF -MT")) {
      if (value != "__CUDACC__") // CMake's FindCUDA defines it to list a source's headers.
        append(result_.flags, {name, value});
    } else if (name == "-L" || name == "-l") {
      for (const std::string &each : split(value, ","))
        if (!matches(name + each, nvcc_needless))
          result_.linked.push_back(name + each);
    } else if (name == "-Xlinker") {
      result_.linked.push_back("-Wl," + join(split(value, ", "), ","));
    } else if (name == "-Xcompiler") {
      for (const std::string &flag : split(value, ", \""))
        if (matches(flag, "-O*"))
          apply("-O", flag.substr(2));
        else if (const auto standard = after("-std=", flag))
          apply("-std", *standard);
        else
          (matches(flag, "-Wl,*") ? result_.linked : result_.flags).push_back(flag);
    } else if (name == "-O") {
      level_ = value;
    } else if (name == "-std") {
      if (!value.ends_with("++03") && !value.ends_with("++11") &&
          !value.ends_with("++14")) // Falx needs C++17.
        result_.flags.push_back("-std=" + value);
    } else if (matches(name, "-arch -gencode")) {
      add_architecture(value);
    } else if (name == "-rdc") {
      result_.relocatable = value == "true";
    } else if (name == "-fmad" && value == "false") {
      result_.flags.emplace_back("-ffp-contract=off");
    }
  }

  /// As in `sm_90`, `native` or `arch=compute_80,code=sm_80`.
  void add_architecture(const std::string &text) {
    constexpr unsigned oldest = 70;
    const std::size_t digits = text.find_first_of("0123456789");
    if (const unsigned number = digits == text.npos ? 0 : std::strtoul(&text[digits], nullptr, 10);
        number != 0)
      result_.architecture =
          std::min(std::max(number, oldest), result_.architecture ? result_.architecture : ~0U);
  }

  void take_plain(const std::string &word) {
    const std::string flag = word.starts_with("--") ? word.substr(1) : word;
    if (matches(flag, "-ptx -cubin -fatbin -cuda -optix-ir"))
      throw std::runtime_error("'" + word + "' asks for NVIDIA's device code alone, which needs nvcc");
    const bool compiles_for_link = matches(flag, "-dc -device-c");
    result_.relocatable |= compiles_for_link || flag == "-fgpu-rdc";
    if (compiles_for_link || matches(flag, "-c -compile -dw -device-w")) {
      result_.flags.emplace_back("-c");
      result_.links = false;
    } else if (matches(flag, "-E -M -MM -S -fsyntax-only")) {
      result_.flags.push_back(word);
      result_.links = false;
    } else if (matches(flag, "-G -device-debug")) {
      debugs_device_ = true;
      result_.flags.emplace_back("-g");
    } else if (matches(flag, "-use_fast_math -use-fast-math")) {
      result_.fast_math = true;
    } else if (matches(flag, "-dlink -device-link")) {
      result_.only_links_devices = true;
    } else if (matches(flag, "-v -verbose")) {
      result_.is_verbose = true;
    } else if (flag == "-lib") {
      result_.archives = true;
    } else if (flag == "-run") {
      result_.runs = true;
    } else if (matches(flag, "-cuda-gpu-arch=* -offload-arch=*")) {
      add_architecture(flag);
    } else if (matches(flag, "-Wl,*")) {
      result_.linked.push_back(word);
    } else if (matches(flag, "-debug -shared")) {
      result_.flags.emplace_back(flag == "-debug" ? "-g" : "-shared");
    } else if (!matches(flag, nvcc_needless) && !matches(flag, "-falx-cuda=* -fgpu-rdc -link")) {
      result_.flags.push_back(word);
      if (takes_a_separate_value(word) && next_ != end_)
        result_.flags.push_back(*next_++);
    }
  }

  words::const_iterator next_, end_;
  nvcc_line result_;
  std::string language_, level_;
  bool debugs_device_ = false;
};

} // namespace

bool asks_for_portable_cuda(const words &command_line) {
  std::string mode, toolkit;
  for (const std::string &word : command_line) {
    mode = after("--falx-cuda=", word).value_or(mode);
    toolkit = after("--cuda-path=", word).value_or(toolkit);
  }
  if (!mode.empty() && !matches(mode, "native portable"))
    throw std::runtime_error("--falx-cuda is '" + mode + "'; it takes native or portable");
  // CMake forgets the arguments that come with the name of a CUDA compiler, but always begins with this one.
  if (mode.empty() && !command_line.empty() && command_line[0] == "-forward-unknown-to-host-compiler")
    return true;
  const auto is_cuda = [](const std::string &word) {
    return !word.starts_with('-') && word.ends_with(".cu");
  };
  return mode.empty() ? toolkit.empty() && std::ranges::any_of(command_line, is_cuda) && !find_cuda_toolkit()
                      : mode == "portable";
}

nvcc_line read_nvcc_line(const words &command_line) {
  words line;
  for (const std::string &word : command_line)
    if (!line.empty() && matches(line.back(), "--options-file -optf"))
      line.back() = "@" + word;
    else
      line.push_back(word);
  return nvcc_reader().read(expand_response_files(line));
}

} // namespace falx::tools
