#include "backends/check/execution.hpp"

#include "core/support/immortal.hpp"

#include <algorithm>
#include <deque>

namespace falx::runtime::check {
namespace {

struct executions {
  std::deque<execution> all;
  item_serial next_item = 1;
};

template <class Size> std::uint64_t product(const Size (&sizes)[abi::axes]) {
  return std::uint64_t{sizes[0]} * sizes[1] * sizes[2];
}

/// In SYCL's order of dimensions.
template <class Size>
std::string spell_index(std::uint64_t linear, const Size (&sizes)[abi::axes], int dimensions) {
  std::string index = ")";
  for (int axis = 0; axis < dimensions; linear /= sizes[axis++])
    index = (axis + 1 == dimensions ? "(" : ", ") + std::to_string(linear % sizes[axis]) + index;
  return index;
}

} // namespace

std::string execution::name_item(item_serial item) const {
  if (dimensions == 0)
    return "a " + *name;
  const std::uint64_t linear = item - first_item, group_size = product(shape.local);
  const std::string outer = spell_index(linear / group_size, shape.count, dimensions);
  switch (kind) {
  case abi::kernel_kind::single_task:
    return "the single task";
  case abi::kernel_kind::range:
    return "work-item " + outer;
  case abi::kernel_kind::hierarchical:
    return "group " + outer;
  default:
    return "work-item " + spell_index(linear % group_size, shape.local, dimensions) + " of group " + outer;
  }
}

std::string execution::describe() const {
  return text("%s: %s, submitted at %s", dimensions == 0 ? "command" : "kernel", name->c_str(),
              spell(origin.line));
}

const execution &record_execution(execution started) {
  auto &known = immortal<executions>();
  started.first_item = known.next_item;
  known.next_item += product(started.shape.count) * product(started.shape.local);
  return known.all.emplace_back(started);
}

const execution &execution_of(item_serial item) {
  return *std::prev(std::ranges::upper_bound(immortal<executions>().all, item, {}, &execution::first_item));
}

} // namespace falx::runtime::check
