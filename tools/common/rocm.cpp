#include "common/rocm.hpp"

#include "common/installation.hpp"
#include "common/text.hpp"

#include <falx/abi/targets/amdgpu.hpp>

#include <sstream>

namespace falx::tools {
namespace {

fs::path device_libraries_under(const fs::path &root) {
  std::error_code unreadable;
  for (const char *folder :
       {".", "amdgcn/bitcode", "lib/amdgcn/bitcode", "lib/x86_64-linux-gnu/amdgcn/bitcode"})
    // Older libraries than ROCm 6's cannot work with Falx's code objects, and have none for gfx942.
    if (!root.empty() && fs::exists(root / folder / "oclc_isa_version_942.bc", unreadable))
      return fs::weakly_canonical(root / folder, unreadable);
  return {};
}

fs::path find_device_libraries(const fs::path &named) {
  if (!named.empty())
    return device_libraries_under(named);
  for (const std::string &root : words{environment("ROCM_PATH"), "/opt/rocm", "/usr"})
    if (fs::path found = device_libraries_under(root); !found.empty())
      return found;
  return {};
}

fs::path find_lld() {
  const auto clang = find_clang();
  for (const fs::path &name : {clang ? fs::canonical(*clang).replace_filename("ld.lld") : "",
                               fs::path("ld.lld-22"), fs::path("ld.lld")})
    if (const auto found = find_program(name))
      return *found;
  return {};
}

/// The kernel's driver writes gfx90a as 90010, in a file for each processor. A CPU has 0.
unsigned architecture_of_node(const fs::path &node) {
  std::istringstream properties(read_file(node / "properties").value_or(""));
  for (std::string key, value; properties >> key >> value;)
    if (key == "gfx_target_version") {
      const auto version = static_cast<unsigned>(std::strtoul(value.c_str(), nullptr, 10));
      return version / 100'000 << 12 | version / 10'000 % 10 << 8 | version / 100 % 100 << 4 | version % 100;
    }
  return 0;
}

} // namespace

std::string rocm_tools::problem() const {
  if (libraries.empty())
    return "the device libraries of ROCm 6 or later were not found; name ROCm's folder with --rocm-path or "
           "ROCM_PATH";
  return lld.empty() ? "ld.lld was not found; install lld-22" : "";
}

rocm_tools find_rocm(const fs::path &named) { return {find_device_libraries(named), find_lld()}; }

std::set<unsigned> installed_amd_architectures() {
  std::set<unsigned> found;
  std::error_code missing;
  for (const fs::directory_entry &node : fs::directory_iterator("/sys/class/kfd/kfd/topology/nodes", missing))
    if (const unsigned number = architecture_of_node(node);
        std::ranges::count(abi::amdgpu::architectures, number) != 0)
      found.insert(number);
  return found;
}

std::string amd_architecture_name(unsigned number) {
  return (std::ostringstream() << "gfx" << std::hex << number).str();
}

} // namespace falx::tools
