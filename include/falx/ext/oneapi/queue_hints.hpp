// Properties of a queue that an implementation may ignore. Falx heeds only `priority_high`. Events cost next
// to nothing here, so under sycl_ext_oneapi_discard_queue_events they stay valid. The others are those of
// sycl_ext_oneapi_queue_priority and sycl_ext_intel_queue_immediate_command_list.
#pragma once

#include <falx/api/basics/property_list.hpp>

#define FALX_QUEUE_HINT(vendor, name)                                                                        \
  namespace sycl::ext::vendor::property::queue {                                                             \
  class name : public falx::detail::property_base<falx::detail::property_id::name> {};                       \
  }                                                                                                          \
  template <>                                                                                                \
  struct sycl::is_property_of<sycl::ext::vendor::property::queue::name, sycl::queue> : std::true_type {};

FALX_QUEUE_HINT(oneapi, discard_events)
FALX_QUEUE_HINT(oneapi, priority_low)
FALX_QUEUE_HINT(oneapi, priority_normal)
FALX_QUEUE_HINT(oneapi, priority_high)
FALX_QUEUE_HINT(intel, immediate_command_list)
FALX_QUEUE_HINT(intel, no_immediate_command_list)
#undef FALX_QUEUE_HINT
