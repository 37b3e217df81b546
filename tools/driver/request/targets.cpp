#include "driver/request/targets.hpp"

#include "common/rocm.hpp"
#include "common/text.hpp"

#include <falx/abi/targets/amdgpu.hpp>

#include <charconv>
#include <stdexcept>

namespace falx::tools {
namespace {

[[noreturn]] void reject(const std::string &target, const std::string &choices) {
  throw std::runtime_error("there is no target '" + target + "'; Falx has " + choices);
}

/// An empty list gives one empty name, which is then rejected like any other unknown one.
words names_in(const std::string &list) {
  const words names = split(list, ",");
  return names.empty() ? words{""} : names;
}

} // namespace

void target_set::add_falx_list(const std::string &list) {
  for (const std::string &name : names_in(list)) {
    if (name == "cpu") {
      cpu = true;
    } else if (name == "spirv") {
      spirv = demand::named;
    } else if (matches(name, "cuda cuda:*") || (cuda && name.starts_with("sm_"))) {
      cuda = true;
      if (name != "cuda")
        add_cuda_architecture(after("cuda:", name).value_or(name));
    } else if (matches(name, "hip hip:*") || (hip && name.starts_with("gfx"))) {
      hip = true;
      if (name != "hip")
        add_hip_architecture(after("hip:", name).value_or(name));
    } else {
      reject(name, "cpu, cuda, cuda:sm_XX, hip, hip:gfxNNN and spirv");
    }
  }
}

void target_set::add_dpcpp_list(const std::string &list) {
  for (const std::string &name : names_in(list)) {
    if (matches(name, "spir64_x86_64* native_cpu x86_64*")) {
      cpu = true;
    } else if (matches(name, "spir64 spir64-unknown-* spir64_gen* intel_gpu_*")) {
      imply_spirv();
    } else if (matches(name, "nvptx64 nvptx64-nvidia-cuda* nvidia_gpu_*")) {
      cuda = true;
      if (const auto architecture = after("nvidia_gpu_", name))
        add_cuda_architecture(*architecture);
    } else if (matches(name, "amdgcn amdgcn-amd-amdhsa* amd_gpu_*")) {
      hip = true;
      if (const auto architecture = after("amd_gpu_", name))
        add_hip_architecture(*architecture);
    } else {
      reject(name, "nvptx64-nvidia-cuda, nvidia_gpu_sm_XX, amdgcn-amd-amdhsa, amd_gpu_gfxNNN, spir64, "
                   "spir64_gen, intel_gpu_NAME, and for the CPU spir64_x86_64 and native_cpu");
    }
  }
}

void target_set::add_adaptivecpp_list(const std::string &list) {
  for (const std::string &name : split(list, ";")) {
    if (matches(name, "omp omp.* cpu")) {
      cpu = true;
    } else if (matches(name, "cuda cuda:* cuda.* cuda-nvcxx cuda-nvcxx:*")) {
      cpu = cuda = true; // AdaptiveCpp always compiles for the CPU as well.
      std::string architectures = name.substr(std::min(name.find(':'), name.size()));
      for (std::size_t at = 0; (at = architectures.find("cc")) != std::string::npos;) // As nvc++ spells them.
        architectures.replace(at, 2, "sm_");
      add_falx_list("cuda" + architectures);
    } else if (matches(name, "hip hip:* hip.* rocm rocm:*")) {
      add_falx_list("cpu,hip" + name.substr(std::min(name.find(':'), name.size())));
    } else if (name == "spirv") {
      imply_spirv();
    } else if (name != "generic") { // That means whatever there is, like Falx's default.
      reject(name, "omp, omp.library-only, cuda, cuda:sm_XX, cuda-nvcxx, hip, hip:gfxNNN, spirv and generic");
    }
  }
}

void target_set::imply_spirv() {
  cpu = true;
  spirv = std::max(spirv, demand::implied);
}

bool target_set::add_architecture_flag(const std::string &flag) {
  if (!matches(flag, "--cuda-gpu-arch=* --offload-arch=*"))
    return false;
  for (const std::string &name : split(flag.substr(flag.find('=') + 1), ","))
    name.starts_with("gfx") ? add_hip_architecture(name) : add_cuda_architecture(name);
  return true;
}

void target_set::add_cuda_architecture(const std::string &name) {
  constexpr unsigned oldest = 50, limit = 1000;
  const std::string digits = after("sm_", name).value_or("");
  unsigned number = 0;
  const std::string_view suffix = std::from_chars(digits.data(), digits.data() + digits.size(), number).ptr;
  // The suffixes unlock instructions that Falx does not use.
  if (number < oldest || number >= limit || !(suffix.empty() || matches(suffix, "a f")))
    throw std::runtime_error("there is no GPU architecture '" + name +
                             "'; Falx has NVIDIA's from sm_50 on, as in sm_90");
  cuda_architectures.insert(number);
}

/// Falx's code suits either setting of the features that may follow a colon.
void target_set::add_hip_architecture(const std::string &name) {
  words known;
  for (const unsigned number : abi::amdgpu::architectures)
    if (known.emplace_back(amd_architecture_name(number)) == name.substr(0, name.find(':'))) {
      hip_architectures.insert(number);
      return;
    }
  throw std::runtime_error("there is no GPU architecture '" + name + "'; of AMD's, Falx has " +
                           join(known, ", "));
}

} // namespace falx::tools
