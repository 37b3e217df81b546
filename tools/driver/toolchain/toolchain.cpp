#include "driver/toolchain/toolchain.hpp"

#include "common/process.hpp"

#include <stdexcept>
#include <utility>

namespace falx::tools {
namespace {

/// A toolkit drops old architectures and cannot know new ones. The GPU's driver compiles the PTX for those.
bool assembles(const fs::path &ptxas, const std::set<unsigned> &architectures) {
  if (ptxas.empty() || architectures.empty())
    return true;
  const std::string help = capture({ptxas, "--help"}).output;
  return std::ranges::all_of(architectures, [&](unsigned number) {
    return help.find("'sm_" + std::to_string(number) + "'") != help.npos;
  });
}

bool is_called(const fs::path &program, std::string_view name) { return program.filename() == name; }

/// An architecture alone asks for its target, unless other targets are named.
bool needs_hip(const target_set &named) {
  return named.hip || (named.empty() && !named.hip_architectures.empty());
}

/// Each architecture costs a whole translation. So by default there is code only for this machine's own GPUs.
void choose_amd_gpus(const request &asked, toolchain &tools) {
  std::set<unsigned> architectures = std::exchange(tools.targets.hip_architectures, {});
  if (!asked.targets.hip && !asked.targets.empty())
    return;
  if (architectures.empty())
    architectures = installed_amd_architectures();
  if (architectures.empty() && asked.targets.hip)
    architectures = {0x90a, 0x942, 0x1100};
  if (architectures.empty())
    return;
  tools.rocm = find_rocm(asked.rocm_path);
  tools.targets.hip = tools.rocm.problem().empty();
  if (tools.targets.hip)
    tools.targets.hip_architectures = architectures;
  else if (needs_hip(asked.targets))
    throw std::runtime_error("the hip target cannot be compiled: " + tools.rocm.problem());
}

/// nvc++ works alone. nvcc needs a host compiler, which is any other that the user names.
void choose_nvidia_compiler(const request &asked, toolchain &tools) {
  tools.chosen_flow = flow::nvcc;
  const auto need = [](const fs::path &name, const std::string &remedy) {
    const auto program = find_program(name);
    if (!program)
      throw std::runtime_error("the nvcc flow cannot find '" + name.string() + "'; " + remedy);
    return *program;
  };
  const bool names_nvcc = is_called(asked.compiler, "nvcc");
  tools.compiler = need(asked.compiler.empty() || names_nvcc ? "g++" : asked.compiler,
                        "name the compiler with --falx-cxx");
  tools.targets = asked.targets;
  if (needs_hip(asked.targets) || asked.targets.spirv == target_set::demand::named)
    throw std::runtime_error(std::string("the nvcc flow has no ") +
                             (needs_hip(asked.targets) ? "hip" : "spirv") +
                             " target; that needs the compiler flow, with clang 22 and Falx's plugin");
  if (is_called(asked.compiler, "nvc++"))
    return;
  const auto toolkit = find_cuda_toolkit(asked.cuda_path);
  tools.nvcc = need(names_nvcc ? fs::path(asked.compiler)
                    : toolkit  ? toolkit->root / "bin/nvcc"
                               : "nvcc",
                    "name the CUDA toolkit's folder with --cuda-path or CUDA_HOME");
  tools.toolkit.root = toolkit_of_nvcc(tools.nvcc);
}

void choose_compiler(const request &asked, toolchain &tools) {
  const auto clang = find_clang();
  const auto compiler = !asked.compiler.empty() ? find_program(asked.compiler)
                        : clang                 ? clang
                                                : find_program("c++");
  if (!compiler)
    throw std::runtime_error("cannot find the compiler '" +
                             (asked.compiler.empty() ? "c++" : asked.compiler) +
                             "'; name one with --falx-cxx");
  tools.compiler = *compiler;
  tools.is_stock_clang = clang && fs::equivalent(*compiler, *clang);

  const bool has_plugin = tools.home.has_plugin();
  const bool other_compiler = !asked.compiler.empty() && !tools.is_stock_clang;
  tools.chosen_flow =
      asked.named_flow.value_or(has_plugin && !other_compiler ? flow::compiler : flow::library);
  if (tools.chosen_flow == flow::library)
    return;
  if (!has_plugin)
    throw std::runtime_error("the compiler flow needs " + tools.home.plugin().string() +
                             "; build Falx with LLVM 22, or use --falx-flow=library");
  if (!clang && asked.compiler.empty())
    throw std::runtime_error(
        "the compiler flow needs clang++-22; install it, name it with --falx-cxx, or use "
        "--falx-flow=library");
}

void choose_targets(const request &asked, toolchain &tools) {
  if (asked.check) { // The checking device is the only one, whatever the targets of the usual build.
    if (tools.chosen_flow != flow::compiler)
      throw std::runtime_error("--falx-check needs the compiler flow, with clang 22 and Falx's plugin");
    tools.targets.cpu = true;
    return;
  }
  tools.targets = asked.targets;
  const bool needs_cuda =
      asked.targets.cuda || (asked.targets.empty() && !asked.targets.cuda_architectures.empty());
  if (tools.chosen_flow == flow::library) {
    if (needs_cuda || needs_hip(asked.targets) || asked.targets.spirv == target_set::demand::named)
      throw std::runtime_error(std::string("the library flow has only the cpu target; the ") +
                               (needs_cuda                 ? "cuda"
                                : needs_hip(asked.targets) ? "hip"
                                                           : "spirv") +
                               " target needs the compiler flow, with clang 22 and Falx's plugin");
    return;
  }
  const auto toolkit = find_cuda_toolkit(asked.cuda_path);
  if (needs_cuda && !toolkit)
    throw std::runtime_error(
        "the cuda target needs a CUDA toolkit, and found no nvvm/libdevice/libdevice.10.bc; "
        "name the toolkit's folder with --cuda-path or CUDA_HOME");
  if (asked.targets.empty()) {
    tools.targets.cpu = true;
    tools.targets.cuda = toolkit.has_value();
    if (has_intel_gpu_driver())
      tools.targets.imply_spirv();
  }
  choose_amd_gpus(asked, tools);
  if (!tools.targets.cuda)
    return;
  tools.toolkit = *toolkit;
  if (!assembles(toolkit->ptxas, tools.targets.cuda_architectures))
    tools.toolkit.ptxas.clear();
}

} // namespace

words toolchain::translator_files() const {
  words files = {compiler, home.plugin()};
  std::error_code missing;
  for (const fs::directory_entry &entry : fs::directory_iterator(home.device_libraries(), missing))
    if (entry.path().extension() == ".bc")
      files.push_back(entry.path());
  if (targets.cuda)
    files.push_back(toolkit.libdevice);
  if (targets.hip)
    append(files, {rocm.libraries / "ocml.bc", rocm.libraries / "ockl.bc"});
  std::ranges::sort(files);
  return files;
}

toolchain choose_toolchain(const request &asked) {
  toolchain tools{};
  tools.home = installation::of_this_program();
  if (asked.named_flow ? asked.named_flow == flow::nvcc
                       : is_called(asked.compiler, "nvcc") || is_called(asked.compiler, "nvc++")) {
    choose_nvidia_compiler(asked, tools);
    return tools;
  }
  choose_compiler(asked, tools);
  choose_targets(asked, tools);
  return tools;
}

} // namespace falx::tools
