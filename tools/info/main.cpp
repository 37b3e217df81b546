// falx-info: lists the devices that a program would see and the tools that falx++ would use.
#include "common/installation.hpp"
#include "common/rocm.hpp"
#include "common/text.hpp"

#include <sycl/sycl.hpp>

#include <nlohmann/json.hpp>

#include <sstream>
#include <stdexcept>

namespace falx::tools {
namespace {

namespace info = sycl::info::device;

/// Named facts, in the order in which they are printed.
using section = nlohmann::ordered_json;

constexpr const char *usage = R"(Lists Falx's devices and set-up, and explains a missing GPU.

Usage: falx-info [--json] [--help] [--version]
Example: FALX_DEVICE=cuda falx-info --json
)";

#define FALX_NAMED(name) {sycl::aspect::name, #name}
constexpr std::pair<sycl::aspect, const char *> aspect_names[] = {
    FALX_NAMED(fp16),
    FALX_NAMED(fp64),
    FALX_NAMED(atomic64),
    FALX_NAMED(image),
    FALX_NAMED(queue_profiling),
    FALX_NAMED(usm_device_allocations),
    FALX_NAMED(usm_host_allocations),
    FALX_NAMED(usm_atomic_host_allocations),
    FALX_NAMED(usm_shared_allocations),
    FALX_NAMED(usm_atomic_shared_allocations),
    FALX_NAMED(usm_system_allocations),
};
#undef FALX_NAMED

section describe(const sycl::device &device) {
  words aspects;
  for (const auto &[aspect, name] : aspect_names)
    if (device.has(aspect))
      aspects.emplace_back(name);
  const sycl::range<3> sizes = device.get_info<info::max_work_item_sizes<3>>();
  return {
      {"name", device.get_info<info::name>()},
      {"type", device.is_cpu()   ? "cpu"
               : device.is_gpu() ? "gpu"
                                 : "accelerator"},
      {"backend", (std::ostringstream() << device.get_backend()).str()},
      {"platform", device.get_platform().get_info<sycl::info::platform::name>()},
      {"version", device.get_info<info::version>()},
      {"driver_version", device.get_info<info::driver_version>()},
      {"compute_units", device.get_info<info::max_compute_units>()},
      {"global_memory_bytes", device.get_info<info::global_mem_size>()},
      {"local_memory_bytes", device.get_info<info::local_mem_size>()},
      {"max_work_group_size", device.get_info<info::max_work_group_size>()},
      {"max_work_item_sizes", std::vector<std::size_t>{sizes[0], sizes[1], sizes[2]}},
      {"sub_group_sizes", device.get_info<info::sub_group_sizes>()},
      {"aspects", aspects},
  };
}

section describe_setup() {
  const installation home = installation::of_this_program();
  const auto clang = home.has_plugin() ? find_clang() : std::nullopt;
  const auto toolkit = find_cuda_toolkit();
  const rocm_tools rocm = find_rocm();
  const bool has_amd_gpu = !installed_amd_architectures().empty();
  words targets = {"cpu"};
  if (clang && toolkit)
    targets.emplace_back("cuda");
  if (clang && has_amd_gpu && rocm.problem().empty())
    targets.emplace_back("hip");
  if (clang && has_intel_gpu_driver())
    targets.emplace_back("spirv");
  section facts = {
      {"version", FALX_VERSION},
      {"root", home.root.string()},
      {"flows", clang ? words{"compiler", "library"} : words{"library"}},
      {"targets", targets},
  };
  if (clang)
    facts["clang"] = clang->string();
  if (toolkit)
    facts["cuda_toolkit"] = toolkit->root.string();
  if (toolkit && !toolkit->ptxas.empty())
    facts["ptxas"] = toolkit->ptxas.string();
  if (!rocm.libraries.empty())
    facts["rocm_libraries"] = rocm.libraries.string();
  if (clang && !rocm.problem().empty())
    facts["why_no_hip_code"] = rocm.problem();
  if (!clang)
    facts["why_no_gpu_code"] =
        home.has_plugin() ? "clang++-22 was not found" : "Falx was built without LLVM 22";
  else if (targets.size() == 1)
    facts["why_no_gpu_code"] = "no CUDA toolkit was found; set CUDA_HOME";
  return facts;
}

/// A sentence for each backend that has no device.
words missing_backends() {
  words backends;
  try {
    const sycl::device none([](const sycl::device & /*any*/) { return -1; });
  } catch (const sycl::exception &reason) {
    // The message has a heading, and then an indented line for each device and each such backend.
    for (const std::string &line : split(reason.what(), "\n"))
      if (const auto backend = after("  ", line);
          backend && !backend->starts_with("cpu") && !backend->ends_with("(refused)"))
        backends.push_back(*backend);
  }
  return backends;
}

section gather() {
  runtime::expect_spirv();
  runtime::expect_amdgpu({});
  section facts = describe_setup();
  facts["untried"] =
      "the level_zero and hip backends have never run on real hardware; scripts/test_gpu tests them on yours";
  const bool has_gpu = !sycl::device::get_devices(sycl::info::device_type::gpu).empty();
  if (const words missing = missing_backends(); !missing.empty() || !has_gpu)
    facts[has_gpu ? "why_no_more" : "why_no_gpu"] = join(missing, "; ");
  facts["devices"] = section::array();
  for (const sycl::device &device : sycl::device::get_devices())
    facts["devices"].push_back(describe(device));
  return facts;
}

/// A path need not be UTF-8, which JSON must be.
std::string as_json(const section &facts) {
  return facts.dump(2, ' ', false, section::error_handler_t::replace) + "\n";
}

std::string text_lines(const section &facts) {
  constexpr std::size_t key_width = 22;
  std::string text;
  for (const auto &[key, value] : facts.items()) {
    if (key == "devices")
      continue;
    std::string label = join(split(key, "_"), " ");
    label.resize(std::max(key_width, label.size() + 1), ' ');
    words items;
    for (const section &item : value) // A value that is no list is its own only item.
      items.push_back(item.is_string() ? item.get<std::string>() : item.dump());
    text += "  " + label + join(items, " ") + "\n";
  }
  return text;
}

std::string as_text(const section &facts) {
  std::string text = "Falx\n" + text_lines(facts);
  for (const section &device : facts["devices"])
    text += "\nDevice\n" + text_lines(device);
  return text;
}

} // namespace
} // namespace falx::tools

int main(int argc, char **argv) try {
  using namespace falx::tools;
  const std::string option = join({argv + 1, argv + argc}, " ");
  if (option == "--help" || option == "-h")
    std::fputs(usage, stdout);
  else if (option == "--version")
    std::puts("falx-info " FALX_VERSION);
  else if (option == "--json" || option.empty())
    std::fputs((option.empty() ? as_text : as_json)(gather()).c_str(), stdout);
  else
    throw std::runtime_error("unknown arguments '" + option + "'; give one of --json, --help and --version");
  return 0;
} catch (const std::exception &error) {
  std::fprintf(stderr, "falx-info: error: %s\n", error.what());
  return 1;
}
