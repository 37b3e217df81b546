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

const rule_table &rules() {
  static const rule_table all = [] {
    rule_table table;
    for (const auto add_family :
         {add_language, add_runtime, add_memory, add_devices, add_atomics, add_warps, add_math, add_bits,
          add_packed, add_half, add_groups, add_cub, add_libraries, add_refusals}) {
      table.use_part("base");
      add_family(table);
    }
    return table;
  }();
  return all;
}

} // namespace falx::migrate
