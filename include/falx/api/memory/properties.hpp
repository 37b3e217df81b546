// The properties of buffers, and those of images, which differ only in name.
#pragma once

#include <falx/api/basics/property_list.hpp>
#include <falx/api/devices/context.hpp>

#include <mutex>

namespace falx::detail {

template <property_id Id> class mutex_property : public property_base<Id> {
public:
  mutex_property(std::mutex &mutex) : mutex_(&mutex) {}
  std::mutex *get_mutex_ptr() const { return mutex_; }

  void falx_store(runtime::property_set &set) const { set.mutex = mutex_; }
  static std::mutex &falx_load(const runtime::property_set &set) {
    return *static_cast<std::mutex *>(set.mutex);
  }

private:
  std::mutex *mutex_;
};

template <property_id Id> class context_property : public property_base<Id> {
public:
  context_property(sycl::context bound) : context_(std::move(bound)) {}
  sycl::context get_context() const { return context_; }

  void falx_store(runtime::property_set &set) const { set.context = access::state(context_); }
  static sycl::context falx_load(const runtime::property_set &set) {
    return refer_to<sycl::context>(*set.context);
  }

private:
  sycl::context context_;
};

} // namespace falx::detail

namespace sycl::property {

#define FALX_MEMORY_PROPERTIES(owner)                                                                        \
  namespace owner {                                                                                          \
  class use_host_ptr : public falx::detail::property_base<falx::detail::property_id::owner##_use_host_ptr> { \
  };                                                                                                         \
  class use_mutex : public falx::detail::mutex_property<falx::detail::property_id::owner##_use_mutex> {      \
    using mutex_property::mutex_property;                                                                    \
  };                                                                                                         \
  class context_bound                                                                                        \
      : public falx::detail::context_property<falx::detail::property_id::owner##_context_bound> {            \
    using context_property::context_property;                                                                \
  };                                                                                                         \
  }
FALX_MEMORY_PROPERTIES(buffer)
FALX_MEMORY_PROPERTIES(image)
#undef FALX_MEMORY_PROPERTIES

} // namespace sycl::property

namespace falx::detail {

template <class Property>
using is_buffer_property = std::disjunction<std::is_same<Property, sycl::property::buffer::use_host_ptr>,
                                            std::is_same<Property, sycl::property::buffer::use_mutex>,
                                            std::is_same<Property, sycl::property::buffer::context_bound>>;

template <class Property>
using is_image_property = std::disjunction<std::is_same<Property, sycl::property::image::use_host_ptr>,
                                           std::is_same<Property, sycl::property::image::use_mutex>,
                                           std::is_same<Property, sycl::property::image::context_bound>>;

} // namespace falx::detail
