// The contents of a `sycl::property_list`.
#pragma once

#include <falx/abi/runtime/shared.hpp>

#include <cstdint>

namespace falx::runtime {

enum class property_id : unsigned {
  no_init,
  in_order,
  enable_profiling,
  discard_events,
  initialize_to_identity,
  buffer_use_host_ptr,
  buffer_use_mutex,
  buffer_context_bound,
  image_use_host_ptr,
  image_use_mutex,
  image_context_bound,
  graph_no_cycle_check,
  graph_assume_buffer_outlives_graph,
  graph_updatable,
  graph_enable_profiling,
  graph_enable_native_recording,
  node_depends_on,
  node_all_leaves,
  priority_low,
  priority_normal,
  priority_high,
  immediate_command_list,
  no_immediate_command_list,
};

struct property_set {
  bool has(property_id id) const noexcept { return (present >> static_cast<unsigned>(id) & 1) != 0; }
  void add(property_id id) noexcept { present |= std::uint64_t{1} << static_cast<unsigned>(id); }

  std::uint64_t present = 0;
  void *mutex = nullptr;         ///< Of `use_mutex`. Every standard library's is a bare `pthread_mutex_t`.
  handle<context_state> context; ///< Of `context_bound`.
  handle<shared> nodes;          ///< Of `depends_on`: a `kept<node_list>`.
};

} // namespace falx::runtime
