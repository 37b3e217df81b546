// falx++: runs a C++ compiler with what SYCL source needs.
#include "common/process.hpp"
#include "common/response_file.hpp"
#include "driver/commands/command.hpp"
#include "driver/commands/link.hpp"
#include "driver/commands/nvcc.hpp"
#include "driver/toolchain/launcher.hpp"

#include <cstdio>

namespace {

constexpr const char *usage = R"(Compiles and links SYCL programs.

Usage: falx++ [options] files...
Example: falx++ -O2 --falx-targets=cpu,cuda:sm_90 saxpy.cpp -o saxpy

It takes what clang++ takes, DPC++'s common -fsycl flags, and:
  --falx-targets=LIST    cpu, cuda, cuda:sm_XX; the default is cpu, and cuda if a toolkit is found
  --falx-flow=FLOW       compiler (clang 22 and the plugin; the default), library (any compiler; CPU only)
                         or nvcc (nvcc or nvc++; kernels need FALX_HD)
  --falx-cxx=COMPILER    the compiler to run; one other than clang 22 implies the library flow
  --falx-keep=FOLDER     keep each kernel's IR and PTX
  --falx-check           build for the checking device, which names mistakes as the program runs
  --falx-report          say how each kernel was translated
  --falx-disable=LIST    leave out the named optimisations; 'pch' is the precompiled header
  --cuda-path=FOLDER     the CUDA toolkit
  --help, --version
)";

} // namespace

int main(int argc, char **argv) try {
  using namespace falx::tools;
  const auto [arguments, project_command] = read_invocation({argv + 1, argv + argc});
  const request asked = parse_request(arguments);
  if (asked.help) {
    std::fputs(usage, stdout);
    return 0;
  }
  const toolchain tools = choose_toolchain(asked);
  if (asked.version) {
    std::puts("falx++ " FALX_VERSION);
    become({tools.compiler, "--version"});
  }
  if (!asked.keep.empty())
    fs::create_directories(asked.keep);
  if (!tools.nvcc.empty() && project_command.empty())
    return build_with_nvcc(asked, tools);
  words command = project_command.empty() ? compiler_command(asked, tools) : project_command;
  if (!asked.links())
    become(shorten(command));
  if (!project_command.empty() && tools.is_stock_clang)
    command = with_openmp_runtime(command, tools.compiler);
  return link(command, asked, tools);
} catch (const std::exception &error) {
  std::fprintf(stderr, "falx++: error: %s\n", error.what());
  return 1;
}
