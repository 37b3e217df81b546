// What a command group chooses about its kernel: a bundle to take it from, or specialization constants.
#include "api/specialization.hpp"

#include "core/submit/command_group.hpp"

#include <falx/abi/runtime/bundles.hpp>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <unordered_set>

namespace falx::runtime {
namespace {

using sycl::errc;

struct kernel_choices final : group_attachment {
  void check(const abi::kernel_descriptor &kernel) const override {
    if (chosen && !has_kernel(*chosen, kernel.name_key))
      fail(errc::kernel_not_supported, "the kernel %s is not in the bundle given to use_kernel_bundle",
           display_name(kernel).c_str());
  }

  handle<bundle> chosen;
  specialization_values values;
};

kernel_choices &choices_of(command_group &group) {
  std::unique_ptr<group_attachment> &attached = group.attached;
  if (!attached)
    attached = std::make_unique<kernel_choices>();
  return static_cast<kernel_choices &>(*attached);
}

/// Constants register before `main` and are asked about until the end, so this is never destroyed.
struct read_constants {
  static read_constants &instance() {
    static auto *constants = new read_constants;
    return *constants;
  }
  std::mutex mutex;
  std::unordered_set<std::uint64_t> keys;
};

bool place_inline(specialization_table &table, const specialization_values::value &value) {
  if (value.bytes.size() > specialization_table::inline_bytes)
    return false;
  for (const int choice : {0, 1}) {
    auto &entry = table.entries[specialization_table::place(value.key, choice)];
    if (entry.key == 0) {
      entry.key = value.key;
      std::ranges::copy(value.bytes, entry.bytes);
      return true;
    }
  }
  return false;
}

} // namespace

void set_specialization(specialization_values &values, std::uint64_t key, const void *bytes,
                        std::size_t size) {
  const auto *first = static_cast<const unsigned char *>(bytes);
  if (const auto known = std::ranges::find(values.all, key, &specialization_values::value::key);
      known != values.all.end())
    known->bytes.assign(first, first + size);
  else
    values.all.push_back({key, {first, first + size}});
}

const void *find_specialization(const specialization_values &values, std::uint64_t key) noexcept {
  const auto known = std::ranges::find(values.all, key, &specialization_values::value::key);
  return known == values.all.end() ? nullptr : known->bytes.data();
}

specialization_values &own_specializations(command_group &group) {
  kernel_choices &choices = choices_of(group);
  if (choices.chosen)
    fail(errc::invalid,
         "a command group that uses a kernel bundle has no specialization constants of its own; "
         "set and get them on the bundle");
  return choices.values;
}

specialization_table tabulate_specializations(command_group &group) {
  specialization_table table{};
  if (!group.attached)
    return table;
  const kernel_choices &choices = choices_of(group);
  std::vector<std::uint64_t> spilled;
  for (const auto &value : (choices.chosen ? *choices.chosen->values : choices.values).all) {
    if (place_inline(table, value))
      continue;
    const std::size_t words = (value.bytes.size() + 7) / 8;
    spilled.insert(spilled.end(), {value.key, words});
    spilled.resize(spilled.size() + words);
    std::memcpy(&spilled[spilled.size() - words], value.bytes.data(), value.bytes.size());
  }
  if (!spilled.empty()) {
    spilled.push_back(0);
    auto *memory = static_cast<std::uint64_t *>(scratch(group, spilled.size() * 8, side::host).data);
    std::ranges::copy(spilled, memory);
    table.spilled = memory;
  }
  return table;
}

bool register_specialization(std::uint64_t key) noexcept {
  read_constants &constants = read_constants::instance();
  const std::lock_guard lock(constants.mutex);
  constants.keys.insert(key);
  return true;
}

bool specialization_is_read(std::uint64_t key) noexcept {
  read_constants &constants = read_constants::instance();
  const std::lock_guard lock(constants.mutex);
  return key == 0 ? !constants.keys.empty() : constants.keys.contains(key);
}

void use_bundle(command_group &group, bundle &chosen) {
  if (chosen.context.get() != group.queue->context.get())
    fail(errc::invalid, "the kernel bundle belongs to another context than the queue");
  kernel_choices &choices = choices_of(group);
  if (!choices.values.all.empty())
    fail(errc::invalid, "a command group that has set a specialization constant cannot use a kernel bundle; "
                        "set the constant on the bundle");
  choices.chosen = handle<bundle>::share(&chosen);
}

} // namespace falx::runtime
