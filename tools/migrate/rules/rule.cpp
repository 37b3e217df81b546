#include "migrate/rules/rule.hpp"

#include "common/text.hpp"

namespace falx::migrate {

void rule_table::add(std::string_view names, rule entry) {
  entry.part = part_;
  for (const std::string &name : tools::split(names, " "))
    rules_[name] = entry;
}

void rule_table::caution(std::string_view names, const std::string &advice) {
  for (const std::string &name : tools::split(names, " "))
    rules_.at(name).advice = advice;
}

const rule *rule_table::find(const std::string &name) const {
  auto found = rules_.find(name);
  for (std::size_t length = name.size(); found == rules_.end() && length > 0; --length)
    found = rules_.find(name.substr(0, length) + '*');
  return found == rules_.end() ? nullptr : &found->second;
}

const rule_table &rules(runtime_kind runtime) {
  static std::map<runtime_kind, rule_table> tables;
  const auto [entry, is_new] = tables.try_emplace(runtime);
  rule_table &table = entry->second;
  if (!is_new)
    return table;
  const auto add = [&](std::initializer_list<void (*)(rule_table &)> families) {
    for (const auto add_family : families) {
      table.use_part("base");
      add_family(table);
    }
  };
  add({add_language, add_atomics, add_warps, add_math, add_bits, add_packed, add_half, add_groups, add_cub,
       add_refusals});
  add_symbols(table, runtime == runtime_kind::api ? "cu::queue_of" : "cu::queue");
  if (runtime != runtime_kind::api)
    add({add_runtime, add_memory, add_devices});
  if (runtime == runtime_kind::nvidia)
    add({add_libraries});
  return table;
}

} // namespace falx::migrate
