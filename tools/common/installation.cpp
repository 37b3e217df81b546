#include "common/installation.hpp"

#include "common/process.hpp"

#include <cstdlib>
#include <unistd.h>

namespace falx::tools {
namespace {

bool is_program(const fs::path &file) {
  return ::access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file);
}

std::optional<cuda_toolkit> toolkit_at(const fs::path &root) {
  const fs::path libdevice = root / "nvvm/libdevice/libdevice.10.bc";
  if (root.empty() || ::access(libdevice.c_str(), R_OK) != 0)
    return std::nullopt;
  // Distributions put the toolkit's programs with all the others.
  const fs::path ptxas = find_program(root / "bin/ptxas").value_or(find_program("ptxas").value_or(""));
  return cuda_toolkit{root, libdevice, ptxas};
}

} // namespace

installation installation::of_this_program() {
  return {fs::canonical("/proc/self/exe").parent_path().parent_path()};
}

std::optional<cuda_toolkit> find_cuda_toolkit(const fs::path &named) {
  if (!named.empty())
    return toolkit_at(named);
  for (const char *variable : {"CUDA_HOME", "CUDA_PATH"})
    if (auto toolkit = toolkit_at(environment(variable)))
      return toolkit;
  if (const auto nvcc = find_program("nvcc"))
    if (auto toolkit = toolkit_at(toolkit_of_nvcc(*nvcc)))
      return toolkit;
  for (const char *root : {"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"})
    if (auto toolkit = toolkit_at(root))
      return toolkit;
  return std::nullopt;
}

fs::path toolkit_of_nvcc(const fs::path &nvcc) {
  const fs::path folder = fs::canonical(nvcc).parent_path();
  if (!fs::exists(folder / "nvcc.profile")) // A wrapper script: only the real program knows where it is.
    for (const std::string &line :
         split(capture({nvcc, "--dryrun", "-E", "-x", "cu", "/dev/null"}).output, "\n"))
      if (const auto top = after("#$ TOP=", line))
        return fs::weakly_canonical(*top);
  return folder.parent_path();
}

bool has_intel_gpu_driver() {
  const std::string named = environment("OCL_ICD_VENDORS");
  std::error_code missing;
  for (const fs::path folder : {"/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib", "/usr/local/lib"})
    if (fs::exists(folder / "libze_intel_gpu.so.1", missing))
      return true;
  for (const fs::directory_entry &entry :
       fs::directory_iterator(named.empty() ? "/etc/OpenCL/vendors" : named, missing))
    if (entry.path().extension() == ".icd" &&
        read_file(entry.path()).value_or("").find("libigdrcl") != std::string::npos)
      return true;
  return false;
}

std::optional<fs::path> find_clang() {
  const auto configured = find_program(FALX_CLANG);
  return configured ? configured : find_program("clang++-22");
}

std::optional<fs::path> find_program(const fs::path &name) {
  if (name.has_parent_path())
    return is_program(name) ? std::optional(name) : std::nullopt;
  for (const std::string &folder : split(environment("PATH"), ":"))
    if (is_program(folder / name))
      return folder / name;
  return std::nullopt;
}

std::string environment(const char *variable) {
  const char *value = std::getenv(variable);
  return value ? value : "";
}

} // namespace falx::tools
