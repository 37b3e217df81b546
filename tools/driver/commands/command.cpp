#include "driver/commands/command.hpp"

#include "driver/commands/onemath.hpp"
#include "driver/precompiled/precompiled_header.hpp"

#include <falx/abi/targets/nvptx.hpp>

#include <stdexcept>

namespace falx::tools {
namespace {

using role = argument::role;
using demand = target_set::demand;

/// Naming the folder with `-I` is how Falx's own tests get warnings from its headers.
bool names_falx_headers(const request &asked, const installation &home) {
  std::error_code missing;
  return std::ranges::any_of(asked.arguments, [&](const argument &each) {
    return each.spelling[0].starts_with("-I") && fs::equivalent(each.subject, home.headers(), missing);
  });
}

bool wants_source_lines(const request &asked) {
  bool wanted = false;
  for (const argument &each : asked.arguments)
    if (matches(each.spelling[0], "-g -g0 -g1 -g2 -g3 -ggdb* -gdwarf* -gline-*"))
      wanted = !matches(each.spelling[0], "-g0 -ggdb0");
  return wanted;
}

bool forbids_contraction(const request &asked) {
  bool forbidden = false;
  for (const argument &each : asked.arguments)
    if (matches(each.spelling[0], "-ffp-contract=* -ffp-model=* -ffast-math"))
      forbidden = matches(each.spelling[0], "-ffp-contract=off -ffp-model=strict");
  return forbidden;
}

/// A plain -mllvm would also reach the assembler and the linker, which do not load the plugin.
words plugin_option(const std::string &name, const std::string &value) {
  return {"-Xclang", "-mllvm", "-Xclang", "-falx-" + name + "=" + value};
}

std::string listed(const std::set<unsigned> &numbers) {
  words texts;
  for (const unsigned number : numbers)
    texts.push_back(std::to_string(number));
  return join(texts, ",");
}

words plugin_flags(const request &asked, const toolchain &tools) {
  words flags = {"-fpass-plugin=" + tools.home.plugin().string()};
  const auto option = [&](const std::string &name, const std::string &value) {
    if (!value.empty())
      append(flags, plugin_option(name, value));
  };
  words disabled = asked.disabled;
  std::erase(disabled, precompiled_header_switch);
  if (forbids_contraction(asked))
    disabled.emplace_back("contraction");

  option("cpu", tools.targets.cpu ? "true" : "false");
  option("cuda", tools.targets.cuda ? "true" : "false");
  option("cuda-architectures", listed(tools.targets.cuda_architectures));
  option("narrow-sub-groups", asked.narrow_sub_groups ? "true" : "");
  option("hip-architectures", listed(tools.targets.hip_architectures));
  option("spirv", tools.targets.spirv == demand::none    ? ""
                  : tools.targets.spirv == demand::named ? "named"
                                                         : "implied");
  option("libdevice", tools.toolkit.libdevice);
  option("ptxas", tools.toolkit.ptxas);
  option("rocm-libraries", tools.rocm.libraries);
  option("lld", tools.rocm.lld);
  option("devicelib", tools.home.device_libraries());
  option("keep", asked.keep);
  option("dump", asked.dump);
  option("strict", asked.strict ? "true" : "");
  option("pedantic", asked.pedantic ? "true" : "");
  option("check", asked.check ? "true" : "");
  option("report", asked.report ? "true" : "");
  option("lineinfo", wants_source_lines(asked) ? "true" : "");
  option("disabled", join(disabled, ","));
  if (asked.cuda) {
    option("cuda-source", "true");
    option("cuda-fast-math", asked.cuda->fast_math ? "true" : "");
    append(flags, {"-Xclang", "-plugin-arg-falx_cuda", "-Xclang",
                   asked.cuda->relocatable ? "relocatable" : "whole"});
  }
  return flags;
}

/// Code for the oldest architecture runs on the others too, so one parse serves them all.
words device_parse_flags(const request &asked, const toolchain &tools) {
  words flags, arguments = {asked.device_parse};
  const std::set<unsigned> &named = tools.targets.cuda_architectures;
  if (tools.targets.cuda)
    arguments.push_back("sm_" +
                        std::to_string(named.empty() ? abi::nvptx::oldest_architecture : *named.begin()));
  if (asked.cuda)
    arguments.push_back("cuda_source=" + std::to_string(asked.cuda->architecture));
  std::string action = "falx_parse";
  if (asked.last_stage == stage::preprocess) {
    if (asked.device_parse == "never" || asked.has_flag("-dM -frewrite-includes"))
      return {};
    action = "falx_preprocess";
    flags = {"-Xclang", "-plugin", "-Xclang", action};
    if (asked.has_flag("-M -MM"))
      arguments.emplace_back("silent");
  }
  for (const std::string &argument : arguments)
    append(flags, {"-Xclang", "-plugin-arg-" + action, "-Xclang", argument});
  return flags;
}

/// NVIDIA's compilers read these files themselves.
bool has_cuda_sources(const request &asked, const toolchain &tools) {
  return tools.chosen_flow == flow::compiler && asked.has_cuda_input();
}

/// For clang's own pass over `__global__` functions. The PTX lets later GPUs run them.
words cuda_language_flags(const toolchain &tools) {
  if (!tools.targets.cuda)
    throw std::runtime_error("a .cu file needs the cuda target, and so a CUDA toolkit; name its folder with "
                             "--cuda-path or CUDA_HOME");
  words flags = {"--cuda-path=" + tools.toolkit.root.string(), "--cuda-include-ptx=all",
                 "-Wno-unknown-cuda-version",
                 "--no-offload-new-driver"}; // That needs a linker wrapper, which Debian packages apart.
  for (const unsigned number : tools.targets.cuda_architectures)
    flags.push_back("--offload-arch=sm_" + std::to_string(number));
  if (tools.targets.cuda_architectures.empty())
    flags.emplace_back("--offload-arch=sm_75");
  return flags;
}

words compile_flags(const request &asked, const toolchain &tools) {
  words flags = language_flags(asked, tools);
  if (has_cuda_sources(asked, tools))
    append(flags, cuda_language_flags(tools));
  else if (const auto header = tools.is_stock_clang && !names_falx_headers(asked, tools.home)
                                   ? precompiled_header(asked, tools, flags)
                                   : std::nullopt)
    append(flags, {"-include-pch", *header});
  else if (asked.cuda)
    append(flags, {"-include", cuda_prelude});
  if (tools.chosen_flow == flow::compiler) {
    append(flags, plugin_flags(asked, tools));
    append(flags, device_parse_flags(asked, tools));
  }
  // A new Falx then rebuilds the object. -MMD asks to leave out such files of the system.
  if (tools.chosen_flow == flow::compiler && asked.has_flag("-MD"))
    for (const std::string &file : tools.translator_files())
      append(flags, {"-Xclang", "-fdepfile-entry=" + file});
  if (tools.is_stock_clang) { // An input that is preprocessed or parsed already needs only some of them.
    flags.insert(flags.begin(), "--start-no-unused-arguments");
    flags.emplace_back("--end-no-unused-arguments");
  }
  return flags;
}

words link_flags(const request &asked, const installation &home) {
  if (asked.has_flag("-static --static -static-pie"))
    throw std::runtime_error(
        "a SYCL program cannot be wholly static, because Falx's runtime is a shared library "
        "that loads the GPU's driver; replace -static with -static-libstdc++ "
        "-static-libgcc, and ship libfalx.so beside the program");
  return {"-L" + home.libraries().string(),
          "-lfalx",
          "-lpthread",
          "-Xlinker",
          "-rpath",
          "-Xlinker",
          home.libraries()};
}

} // namespace

words language_flags(const request &asked, const toolchain &tools) {
  words flags = {"-DSYCL_LANGUAGE_VERSION=202012L"};
  if (!asked.has_flag("-std=* --std=*"))
    flags.emplace_back("-std=c++17");
  // Naming /usr/include would move it before the C++ library, whose headers continue in the C library's.
  if (!names_falx_headers(asked, tools.home) && tools.home.headers() != "/usr/include")
    append(flags, {"-isystem", tools.home.headers()});
  if (asked.finds_cuda_headers)
    append(flags, {"-isystem", tools.home.cuda_headers()});
  if (tools.chosen_flow == flow::compiler)
    append(flags, {"-DFALX_FLOW_COMPILER", "-fplugin=" + tools.home.plugin().string()});
  if (tools.chosen_flow == flow::compiler && tools.targets.spirv != demand::none)
    flags.emplace_back("-DFALX_TARGET_SPIRV");
  if (tools.targets.spirv == demand::named) // A program that sees them may need the drivers' own libraries.
    append(flags, {"-DSYCL_BACKEND_OPENCL=1", "-DSYCL_EXT_ONEAPI_BACKEND_LEVEL_ZERO=4"});
  if (tools.targets.hip)
    flags.push_back("-DFALX_TARGET_HIP=" + listed(tools.targets.hip_architectures));
  if (asked.targets.hip && tools.targets.hip) // The same holds for HIP's.
    flags.emplace_back("-DSYCL_EXT_ONEAPI_BACKEND_HIP=1");
  if (tools.chosen_flow == flow::nvcc)
    flags.emplace_back("-DFALX_FLOW_NVCC");
  append(flags, onemath_compile_flags(tools.home, asked.onemath));
  if (asked.check)
    flags.emplace_back("-DFALX_CHECK");
  return flags;
}

words compiler_command(const request &asked, const toolchain &tools) {
  words command = {tools.compiler};
  if (tools.chosen_flow == flow::nvcc && tools.nvcc.empty()) {
    command.emplace_back("-cuda");
    words capabilities;
    for (const unsigned number : tools.targets.cuda_architectures)
      capabilities.push_back("cc" + std::to_string(number));
    if (!capabilities.empty())
      command.push_back("-gpu=" + join(capabilities, ","));
  }
  if (asked.has_cxx_input() || has_cuda_sources(asked, tools))
    append(command, compile_flags(asked, tools));
  // Beside a .cu file, clang gives every source CUDA's versions of the standard headers.
  const bool all_cuda = has_cuda_sources(asked, tools);
  for (const argument &each : asked.arguments)
    append(command, all_cuda && each.kind == role::source ? words{"-x", "cuda", each.subject, "-x", "none"}
                                                          : each.spelling);
  if (asked.links() && asked.onemath)
    append(command, onemath_link_flags(tools.home));
  if (asked.links() && !asked.has_flag("-r"))
    append(command, link_flags(asked, tools.home));
  if (asked.links() && all_cuda)
    append(command, {"-L" + (tools.toolkit.root / "lib64").string(), "-lcudart_static", "-ldl", "-lrt"});
  return command;
}

words finishing_command(const request &asked, const toolchain &tools, const std::string &program,
                        const std::string &object) {
  // Commands that only link seldom name a level of optimisation.
  words command = {tools.compiler, "-O2", "-fPIC", "-fplugin=" + tools.home.plugin().string()};
  append(command, plugin_flags(asked, tools));
  append(command, plugin_option("link", program));
  append(command, {"-c", "-x", "c++", "/dev/null", "-o", object});
  return command;
}

} // namespace falx::tools
