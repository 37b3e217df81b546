// sycl_ext_oneapi_discard_queue_events: a promise not to use a queue's events. They cost next to nothing
// here, so they stay valid.
#pragma once

#include <falx/api/basics/property_list.hpp>

namespace sycl::ext::oneapi::property::queue {

class discard_events : public falx::detail::property_base<falx::detail::property_id::discard_events> {};

} // namespace sycl::ext::oneapi::property::queue

template <>
struct sycl::is_property_of<sycl::ext::oneapi::property::queue::discard_events, sycl::queue>
    : std::true_type {};
