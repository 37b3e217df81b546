// falx++: runs a C++ compiler with what SYCL source needs.
#include "common/process.hpp"
#include "common/response_file.hpp"
#include "driver/commands/command.hpp"
#include "driver/commands/link.hpp"
#include "driver/commands/nvcc.hpp"
#include "driver/commands/portable_cuda.hpp"
#include "driver/commands/preprocess.hpp"
#include "driver/commands/single_parse.hpp"
#include "driver/request/launcher.hpp"
#include "driver/toolchain/project_flags.hpp"

#include <cstdio>
#include <cstdlib>

namespace falx::tools {
namespace {

constexpr const char *usage = R"(Compiles and links SYCL programs.

Usage: falx++ [options] files...
Example: falx++ -O2 --falx-targets=cpu,cuda:sm_90 saxpy.cpp -o saxpy

It takes what clang++ takes, DPC++'s common -fsycl flags, and:
  --falx-targets=LIST    cpu, cuda, cuda:sm_XX, spirv; the default is cpu, and what a toolkit or driver is found for
  --falx-flow=FLOW       compiler (clang 22 and the plugin; the default), library (any compiler; CPU only)
                         or nvcc (nvcc or nvc++; kernels need FALX_HD)
  --falx-cxx=COMPILER    the compiler to run; one other than clang 22 implies the library flow
  --falx-device-parse=WHEN
                         when to parse a source again with __SYCL_DEVICE_ONLY__ defined: auto (if that
                         changes it; the default), always or never
  --falx-cuda=MODE       a .cu file is built beside NVIDIA's runtime (native; the default if a toolkit is
                         found), or over Falx for any device, with nvcc's flags (portable)
  --falx-narrow-sub-groups
                         let NVIDIA's GPUs run the kernels that ask for sub-groups of 4, 8 or 16 items
  --falx-keep=FOLDER     keep each kernel's IR and PTX
  --falx-dump=FOLDER     write each kernel's IR after every step of the compiler
  --falx-pedantic        refuse in kernels the C++ that SYCL 2020 does not allow, such as recursion
  --falx-check           build for the checking device, which names mistakes as the program runs
  --falx-report          say how each kernel was translated
  --falx-strict          make an internal failure of the compiler an error, not a warning and slower code
  --falx-disable=LIST    leave out the named optimisations; 'pch' is the precompiled header
  --cuda-path=FOLDER     the CUDA toolkit
  --rocm-path=FOLDER     ROCm, or its device libraries
  --help, --version
)";

/// clang spends much of its time in `malloc` and on page faults. The C library reads this as a program
/// starts.
void tune_allocator_of_children() {
  setenv("GLIBC_TUNABLES",
         "glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=4000:glibc.malloc.top_pad=67108864",
         /*overwrite=*/0);
}

/// The command is the project's own: it links, or compiles a source without kernels.
int leave_to_project(const words &command, const request &asked, const toolchain &tools) {
  if (!asked.links())
    become(shorten(command));
  return link(tools.is_stock_clang ? with_clang_runtimes(command, asked, tools) : command, asked, tools);
}

int build(const request &asked, const toolchain &tools) {
  refuse_unparsed_branches(asked, tools);
  if (!tools.nvcc.empty())
    return build_with_nvcc(asked, tools);
  const words command = compiler_command(asked, tools);
  if (asked.links())
    return link(command, asked, tools);
  if (wants_line_markers(asked, tools))
    return preprocess(command, asked, tools);
  become(shorten(command));
}

} // namespace
} // namespace falx::tools

int main(int argc, char **argv) try {
  using namespace falx::tools;
  tune_allocator_of_children();
  const auto [arguments, project_command, has_kernels] = read_invocation({argv + 1, argv + argc});
  const auto asks_about_falx = [](const std::string &word) { return matches(word, "--help --version"); };
  if (asks_for_portable_cuda(arguments) && std::ranges::none_of(arguments, asks_about_falx))
    return build_portable_cuda(read_nvcc_line(arguments));
  request asked = parse_request(arguments);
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
  if (!has_kernels)
    return leave_to_project(project_command, asked, tools);
  if (!project_command.empty())
    adapt_project_flags(asked, project_command[0], tools);
  return build(asked, tools);
} catch (const std::exception &error) {
  std::fprintf(stderr, "falx++: error: %s\n", error.what());
  return 1;
}
