#include "backends/cpu_common/machine.hpp"

#include "core/support/settings.hpp"
#include "core/support/threads.hpp"

#include <falx/device/basics/place.hpp>

#include <algorithm>
#include <charconv>

#include <fcntl.h>
#include <sys/utsname.h>
#include <unistd.h>

namespace falx::runtime::cpu {
namespace {

constexpr unsigned most_threads = 4096;

/// The start of a file in /proc or /sys; empty if there is no such file.
std::string read_file(const std::string &path) {
  std::string text(4096, '\0');
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  text.resize(file < 0 ? 0 : std::max<ssize_t>(read(file, text.data(), text.size()), 0));
  if (file >= 0)
    close(file);
  return text;
}

/// The number with which `text` starts, after blanks and colons; zero if there is none.
std::uint64_t leading_number(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t:"), text.size()));
  std::uint64_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

std::uint64_t number_after(std::string_view text, std::string_view label) {
  const std::size_t at = text.find(label);
  return at == std::string_view::npos ? 0 : leading_number(text.substr(at + label.size()));
}

/// The least nonzero `limit(directory)` over this process's control groups and their ancestors, of either
/// version.
template <class Limit> std::uint64_t tightest_limit(std::string_view controller, const Limit &limit) {
  std::uint64_t tightest = UINT64_MAX;
  const std::string cgroups = read_file("/proc/self/cgroup");
  for (const std::string_view line : split(cgroups, '\n')) {
    const std::size_t from = line.find(':') + 1, to = line.find(':', from);
    if (to == std::string_view::npos)
      continue;
    const std::string controllers(line.substr(from, to - from));
    if (!controllers.empty() && std::ranges::count(split(controllers, ','), controller) == 0)
      continue;
    for (std::string path(line.substr(to + 1));; path.resize(path.rfind('/'))) {
      if (const std::uint64_t value = limit("/sys/fs/cgroup/" + controllers + path + '/'))
        tightest = std::min(tightest, value);
      if (path.find('/') == std::string::npos)
        break;
    }
  }
  return tightest;
}

std::uint64_t quota_in_cores(const std::string &cgroup) {
  const std::string both = read_file(cgroup + "cpu.max");
  const std::uint64_t quota = leading_number(both.empty() ? read_file(cgroup + "cpu.cfs_quota_us") : both);
  if (quota == 0)
    return 0;
  const std::uint64_t period =
      both.empty() ? leading_number(read_file(cgroup + "cpu.cfs_period_us")) : number_after(both, " ");
  return period == 0 ? 0 : (quota + period - 1) / period;
}

std::uint64_t memory_limit(const std::string &cgroup) {
  return leading_number(read_file(cgroup + "memory.max") + read_file(cgroup + "memory.limit_in_bytes"));
}

instruction_set detect_instruction_set() {
  __builtin_cpu_init();
  return __builtin_cpu_supports("x86-64-v4")   ? instruction_set::x86_64_v4
         : __builtin_cpu_supports("x86-64-v3") ? instruction_set::x86_64_v3
                                               : instruction_set::baseline;
}

/// The rest of the line that starts with `label` and a colon, or `fallback`.
std::string field_of(std::string_view text, std::string_view label, std::string_view fallback) {
  for (const std::string_view line : split(text, '\n'))
    if (const std::size_t colon = line.find(": "); line.starts_with(label) && colon != std::string_view::npos)
      return std::string(line.substr(colon + 2, line.find_last_not_of(' ') - colon - 1));
  return std::string(fallback);
}

constexpr std::array<std::string_view, 3> instruction_set_names = {"x86-64", "x86-64-v3", "x86-64-v4"};

void describe_processor(device_specs &specs) {
  const std::string processor = read_file("/proc/cpuinfo");
  specs.name = field_of(processor, "model name", "x86-64 processor");
  specs.vendor = field_of(processor, "vendor_id", "unknown");
  specs.vendor_id = specs.vendor == "GenuineIntel" ? 0x8086 : specs.vendor == "AuthenticAMD" ? 0x1022 : 0;

  const std::uint64_t kilohertz =
      leading_number(read_file("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq"));
  specs.clock_mhz = kilohertz != 0 ? kilohertz / 1000 : number_after(processor, "cpu MHz");
  specs.cache_bytes = std::max({sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE), 0L});
  specs.error_correction = access("/sys/devices/system/edac/mc/mc0", F_OK) == 0;
}

} // namespace

instruction_set usable_instruction_set() {
  const std::string_view most = setting("FALX_CPU_ISA");
  if (most.empty())
    return detect_instruction_set();
  const auto *known = std::ranges::find(instruction_set_names, most);
  if (known == instruction_set_names.end())
    fail(sycl::errc::invalid, "FALX_CPU_ISA is '%s', but must be x86-64, x86-64-v3 or x86-64-v4",
         std::string(most).c_str());
  return std::min(detect_instruction_set(),
                  static_cast<instruction_set>(known - instruction_set_names.begin()));
}

unsigned thread_count() {
  if (const std::optional<unsigned> chosen = number_setting("FALX_THREADS", 1, most_threads))
    return *chosen;
  const std::uint64_t cores =
      process_cores().empty() ? sysconf(_SC_NPROCESSORS_ONLN) : process_cores().size();
  return std::min({cores, tightest_limit("cpu", quota_in_cores), std::uint64_t{most_threads}});
}

std::uint64_t most_mappings() {
  constexpr std::uint64_t usual = 65530;
  const std::uint64_t stated = leading_number(read_file("/proc/sys/vm/max_map_count"));
  return stated != 0 ? stated : usual;
}

std::uint64_t available_memory() {
  return std::min(number_after(read_file("/proc/meminfo"), "MemAvailable") << 10,
                  tightest_limit("memory", memory_limit));
}

device_specs describe_machine(unsigned threads, instruction_set isa) {
  using enum sycl::aspect;
  device_specs specs;
  describe_processor(specs);
  specs.version = instruction_set_names[static_cast<int>(isa)];
  if (utsname system; uname(&system) == 0)
    specs.driver_version = system.release;
  specs.aspects = detail::universal_aspects |
                  abi::aspect_set(sycl::aspect::cpu, host_debuggable, usm_atomic_host_allocations,
                                  usm_shared_allocations, usm_atomic_shared_allocations,
                                  usm_system_allocations, online_compiler, online_linker, ext_intel_matrix);
  if (number_setting("FALX_CPU_AS_GPU", 0, 1) == 1) // Programs ask a GPU for its id without a test.
    specs.aspects |= abi::aspect_set(gpu, ext_intel_device_id);
  specs.compute_units = threads;
  specs.vector_bytes = 16U << static_cast<int>(isa);
  specs.max_group_size = detail::max_group_size;
  specs.max_local.fill(detail::max_group_size);
  specs.max_groups.fill(INT64_MAX);
  specs.sub_group_sizes = {4, 8, 16, 32};
  specs.max_closure_bytes = 64U << 10;
  specs.memory_bytes = std::min<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
                                               tightest_limit("memory", memory_limit));
  specs.local_memory_bytes = 256U << 10;
  specs.uses_host_memory = true;
  specs.cheap_markers = true;
  return specs;
}

} // namespace falx::runtime::cpu
