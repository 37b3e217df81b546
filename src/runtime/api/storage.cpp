// Buffers and accessors: what does not depend on the type of their elements.
#include <falx/api/memory/buffer_region.hpp>
#include <falx/api/memory/local_accessor.hpp>
#include <falx/api/memory/properties.hpp>

#include <atomic>
#include <cstdio>
#include <cstring>

namespace falx::runtime {
namespace {

using sycl::errc;

/// A memory object has one final destination, so a sub-buffer writes to its own when it goes.
struct part : storage {
  explicit part(storage bytes) : storage(std::move(bytes)) {}
  part(const part &) = delete;
  part &operator=(const part &) = delete;

  ~part() {
    if (!final_data || !write_back)
      return;
    try {
      const host_access contents({memory.get(), start, bytes, access_kind::read});
      final_data(contents.base() + start);
    } catch (const std::exception &error) {
      std::fprintf(stderr, "falx: the final data of a sub-buffer is lost: %s\n", error.what());
    }
  }

  std::function<void(const void *)> final_data;
  bool write_back = true;
};

/// Applies the properties of either a buffer or an image.
template <class UseHostPtr, class UseMutex, class ContextBound>
void apply(const sycl::property_list &properties, memory_options &options) {
  if (properties.has_property<UseHostPtr>() && options.use == host_data_use::in_place)
    options.use = host_data_use::exclusive;
  if (properties.has_property<UseMutex>())
    options.mutex = properties.get_property<UseMutex>().get_mutex_ptr();
  if (properties.has_property<ContextBound>()) {
    const sycl::context bound = properties.get_property<ContextBound>().get_context();
    options.bound_context = detail::access::state(bound).get();
  }
}

host_data_use use_of(const host_data &host) {
  if (!host.address)
    return host_data_use::none;
  switch (host.role) {
  case host_data::read_only:
    return host_data_use::source;
  case host_data::own_uninitialised:
    return host_data_use::storage;
  case host_data::own_copy:
    return host_data_use::exclusive;
  default:
    return host_data_use::in_place;
  }
}

} // namespace

std::size_t array_bytes(const std::size_t *extent, int dimensions, std::size_t element_bytes) {
  if (std::find(extent, extent + dimensions, 0) != extent + dimensions)
    return 0;
  std::size_t bytes = element_bytes;
  for (int d = 0; d < dimensions; ++d)
    if (__builtin_mul_overflow(bytes, extent[d], &bytes))
      fail(errc::invalid, "a buffer's size in bytes overflows size_t at dimension %d, which is %zu long", d,
           extent[d]);
  return bytes;
}

std::shared_ptr<storage> make_storage(std::size_t bytes, std::size_t alignment, host_data host,
                                      const sycl::property_list &properties) {
  memory_options options{.bytes = bytes,
                         .alignment = alignment,
                         .use = use_of(host),
                         .host_data = const_cast<void *>(host.address),
                         .keep_alive = std::move(host.owner)};
  using namespace sycl::property;
  apply<buffer::use_host_ptr, buffer::use_mutex, buffer::context_bound>(properties, options);
  apply<image::use_host_ptr, image::use_mutex, image::context_bound>(properties, options);
  handle<memory_object> memory = make_memory(std::move(options));
  if (host.role == host_data::own_copy)
    set_final_data(*memory, nullptr);
  return std::make_shared<storage>(storage{std::move(memory), 0, bytes, false, properties});
}

std::shared_ptr<storage> make_part(const storage &parent, int dimensions, const std::size_t *whole,
                                   const std::size_t *offset, const std::size_t *extent,
                                   std::size_t element_bytes) {
  if (parent.is_part)
    fail(errc::invalid, "a sub-buffer cannot be made from a sub-buffer; make it from the parent");
  std::size_t first = 0, count = 1;
  const bool empty = array_bytes(extent, dimensions, 1) == 0;
  for (int d = 0; d < dimensions; ++d) {
    if (extent[d] > whole[d] || offset[d] > whole[d] - extent[d])
      fail(errc::invalid, "a sub-buffer of %zu elements from index %zu exceeds the %zu of dimension %d",
           extent[d], offset[d], whole[d], d);
    if (count > 1 && extent[d] != whole[d] && !empty)
      fail(
          errc::invalid,
          "a sub-buffer must be contiguous, but has %zu of the %zu elements of dimension %d in several rows; "
          "use a ranged accessor",
          extent[d], whole[d], d);
    first = first * whole[d] + offset[d];
    count *= extent[d];
  }
  return std::make_shared<part>(storage{parent.memory, empty ? 0 : first * element_bytes,
                                        count * element_bytes, true, parent.properties});
}

void set_final_data(storage &bytes, std::function<void(const void *)> write) {
  if (bytes.is_part)
    static_cast<part &>(bytes).final_data = std::move(write);
  else
    set_final_data(*bytes.memory, std::move(write));
}

void set_write_back(storage &bytes, bool enabled) {
  if (bytes.is_part)
    static_cast<part &>(bytes).write_back = enabled;
  else
    set_write_back(*bytes.memory, enabled);
}

std::uint64_t new_identity() noexcept {
  // Each thread takes a block at a time, so threads that submit share no cache line here.
  constexpr std::uint64_t step = 256, block = step << 16;
  static std::atomic<std::uint64_t> next_block{block};
  static thread_local std::uint64_t next __attribute__((tls_model("initial-exec"))) = 0;
  if (next % block == 0)
    next = next_block.fetch_add(block, std::memory_order_relaxed);
  return std::exchange(next, next + step);
}

void throw_beyond_buffer(int dimension, std::size_t offset, std::size_t extent, std::size_t whole) {
  fail(errc::invalid, "an accessor of %zu elements from index %zu exceeds its buffer's %zu in dimension %d",
       extent, offset, whole, dimension);
}

void throw_local_overflow(std::size_t element_bytes) {
  fail(errc::memory_allocation, "a local accessor with elements of %zu bytes is larger than 4 GiB",
       element_bytes);
}

void throw_missing_property() { fail(errc::invalid, "the object was not constructed with this property"); }

void reject_local_accessors(const void *kernel, std::size_t bytes) {
  constexpr std::size_t word = sizeof local_accessor_mark;
  for (std::size_t at = 0; at + sizeof(detail::local_region<1>) <= bytes; at += word)
    if (std::memcmp(static_cast<const char *>(kernel) + at, &local_accessor_mark, word) == 0)
      fail(errc::kernel_argument, "a kernel without work-groups cannot use a local accessor; launch it over "
                                  "an nd_range");
}

} // namespace falx::runtime
