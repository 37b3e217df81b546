#include "driver/commands/portable_cuda.hpp"

#include "common/process.hpp"
#include "common/response_file.hpp"
#include "driver/commands/command.hpp"
#include "driver/commands/link.hpp"
#include "driver/commands/preprocess.hpp"

#include <iostream>
#include <sstream>
#include <stdexcept>

namespace falx::tools {
namespace {

/// That of nvcc 13.
constexpr unsigned default_architecture = 75;

/// Settles once what all the commands share. The GPU's code is for the architecture that the source is told,
/// unless the user has named Falx's targets.
nvcc_line with_targets(nvcc_line line) {
  const request asked = parse_request(line.flags);
  if (const auto toolkit = find_cuda_toolkit(asked.cuda_path)) {
    line.flags.push_back("--cuda-path=" + toolkit->root.string());
    if (asked.targets.empty() && line.architecture != 0)
      line.flags.push_back("--falx-targets=cpu,cuda:sm_" + std::to_string(line.architecture));
  }
  if (const std::set<unsigned> &named = asked.targets.cuda_architectures; line.architecture == 0)
    line.architecture = named.empty() ? default_architecture : *named.begin();
  return line;
}

request request_for(const nvcc_line &line, const words &more) {
  words all = line.flags;
  append(all, more);
  return parse_request(all);
}

/// What nvcc lets pass, and its macros. cuda_runtime.h defines `__CUDACC__`, once it has read SYCL's headers.
words dialect_flags(const nvcc_line &line) {
  words flags = {"-fdeclspec",
                 "-fno-strict-aliasing",
                 "-fno-strict-return",
                 "-Wno-c++11-narrowing",
                 "-Wno-register",
                 "-Wno-dynamic-exception-spec",
                 "-Wno-non-pod-varargs",
                 "-Wno-invalid-constexpr",
                 "-Wno-reserved-user-defined-literal",
                 "-Wno-duplicate-decl-specifier",
                 "-Wno-missing-template-arg-list-after-template-kw",
                 "-Wno-pass-failed",
                 "-Wno-undefined-internal",
                 "-Wno-compound-token-split-by-macro",
                 "-DFALX_CUDA_SOURCE=" + std::to_string(10 * line.architecture)};
  if (line.relocatable)
    flags.emplace_back("-D__CUDACC_RDC__");
  return flags;
}

int compile(const nvcc_line &line, const nvcc_line::source &source, const words &stage) {
  const bool is_cuda = source.language == "cuda";
  words more = is_cuda ? dialect_flags(line) : words{"-fwrapv", "-fno-strict-aliasing"};
  if (source.language == "c") // What gcc only warns of.
    append(more, {"-Wno-implicit-function-declaration", "-Wno-implicit-int", "-Wno-int-conversion",
                  "-Wno-incompatible-pointer-types"});
  more.emplace_back("-Wno-unused-command-line-argument");
  append(more, stage);
  append(more, {"-x", is_cuda ? "c++" : source.language, source.file});
  request asked = request_for(line, more);
  if (source.language == "c")
    std::erase_if(asked.arguments,
                  [](const argument &each) { return each.spelling[0].starts_with("-std="); });
  asked.finds_cuda_headers = true;
  if (is_cuda)
    asked.cuda = {10 * line.architecture, line.relocatable, line.fast_math};

  const toolchain tools = choose_toolchain(asked);
  if (is_cuda && tools.chosen_flow != flow::compiler)
    throw std::runtime_error("CUDA over Falx needs the compiler flow, with clang 22 and Falx's plugin");
  if (!asked.keep.empty())
    fs::create_directories(asked.keep);
  const words command = compiler_command(asked, tools);
  return wants_line_markers(asked, tools) ? preprocess(command, asked, tools) : run(shorten(command));
}

int link_program(const nvcc_line &line, words inputs, const std::string &program) {
  append(inputs, line.linked);
  append(inputs, {"-o", program, "-lfalx-cuda", "-ldl", "-lrt", "-Wno-unused-command-line-argument"});
  const request asked = request_for(line, inputs);
  const toolchain tools = choose_toolchain(asked);
  return link(compiler_command(asked, tools), asked, tools);
}

/// CMake learns from these lines of nvcc's where the toolkit is, and how to link.
void describe_as_nvcc() {
  const installation home = installation::of_this_program();
  const auto quoted = [](const fs::path &path) { return (std::ostringstream() << path).str(); };
  const std::string libraries = quoted("-L" + (home.cuda_stand_in() / "lib64").string());
  std::cerr << "#$ TOP=" << home.cuda_stand_in().string() << "\n#$ PATH=" << environment("PATH")
            << "\n#$ INCLUDES=" << quoted("-I" + home.cuda_headers().string())
            << "\n#$ LIBRARIES=" << libraries << "\n#$ -arch compute_" << default_architecture << "\n#$ "
            << quoted(home.root / "bin/falx++") << " " << libraries << " -lfalx-cuda -lfalx\n";
}

/// Finishes the kernels that call into other objects, so that any linker can make the program.
int link_devices(const nvcc_line &line, const fs::path &folder, const std::string &output) {
  const request asked = request_for(line, {});
  const toolchain tools = choose_toolchain(asked);
  words gather = {tools.compiler, "-r", "-o", folder / "all.o", "-Wl,--wrap=falx_open_kernel,-z,muldefs"};
  std::ranges::copy_if(line.linked, std::back_inserter(gather),
                       [](auto &each) { return matches(fs::path(each).extension().string(), ".o .a"); });
  const int status = run(shorten(gather));
  return status != 0 ? status : finish_early(asked, tools, folder / "all.o", output);
}

} // namespace

int build_portable_cuda(const nvcc_line &given) {
  const nvcc_line line = with_targets(given);
  if (line.is_verbose)
    describe_as_nvcc();
  if (line.sources.empty() && line.linked.empty())
    throw std::runtime_error("no input files");
  if (!line.links && !line.output.empty() && line.sources.size() > 1)
    throw std::runtime_error("-o names one file, and there are " + std::to_string(line.sources.size()) +
                             " sources");

  const deferred_interrupts interrupts;
  const scratch_path folder = temporary_folder();
  if (line.only_links_devices)
    return link_devices(line, folder.path(), line.output.empty() ? "a_dlink.o" : line.output);
  words objects;
  for (const nvcc_line::source &source : line.sources) {
    words stage = line.output.empty() ? words() : words{"-o", line.output};
    if (line.links)
      stage = {"-c", "-o", objects.emplace_back(folder.path() / (std::to_string(objects.size()) + ".o"))};
    if (const int status = compile(line, source, stage))
      return status;
  }
  if (!line.links)
    return 0;

  const std::string output = !line.output.empty() ? line.output : line.archives ? "a.a" : "a.out";
  if (line.archives) {
    fs::remove(output);
    objects.insert(objects.begin(), {"ar", "rcs", output});
    std::ranges::copy_if(line.linked, std::back_inserter(objects),
                         [](auto &each) { return each.ends_with(".o"); });
    return run(objects);
  }
  const int status = link_program(line, objects, output);
  return status == 0 && line.runs ? run({fs::absolute(output)}) : status;
}

} // namespace falx::tools
