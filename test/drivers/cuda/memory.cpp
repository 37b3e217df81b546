// The mock's entry points for memory.
#include "machine.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

using namespace mock_cuda;

namespace {

constexpr int poison = 0xCD;

void *allocate(std::size_t bytes, memory_kind kind, CUctx_st &context) {
  require(bytes != 0, "an allocation has bytes");
  if (bytes > (kind == memory_kind::device ? memory_bytes - context.used_bytes : 4 * memory_bytes))
    throw refusal{status::out_of_memory};
  context.used_bytes += kind == memory_kind::device ? bytes : 0;
  void *start = nullptr;
  if (posix_memalign(&start, 256, bytes) != 0)
    throw refusal{status::out_of_memory};
  std::memset(start, poison, std::min(bytes, std::size_t{4} << 20));
  state().allocations[static_cast<std::byte *>(start)] = {bytes, kind, &context};
  add_to_log("allocate " + std::to_string(bytes));
  return start;
}

void release(void *start, bool pinned) {
  const auto *found = find(start);
  require(found && found->first == start, "only the start of an allocation can be freed");
  require((found->second.kind == memory_kind::pinned) == pinned, "pinned memory has a free of its own");
  found->second.context->used_bytes -= found->second.kind == memory_kind::device ? found->second.bytes : 0;
  state().allocations.erase(static_cast<std::byte *>(start));
  std::free(start);
}

/// Returns the kind of the memory.
memory_kind check_range(const void *start, std::size_t bytes) {
  require(start != nullptr, "the address must not be null");
  const auto *found = find(start);
  if (!found)
    return memory_kind::pageable;
  require(bytes <= found->second.bytes - (static_cast<const std::byte *>(start) - found->first),
          "the range must lie in one allocation");
  return found->second.kind;
}

void copy_rows(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
               std::size_t row_bytes, std::size_t rows, CUstream_st &stream) {
  require(rows != 0 && row_bytes != 0, "a copy has bytes");
  require(rows == 1 || (to_pitch >= row_bytes && from_pitch >= row_bytes), "a pitch is at least a row");
  const std::size_t from_bytes = (rows - 1) * from_pitch + row_bytes;
  const bool to_pageable = check_range(to, (rows - 1) * to_pitch + row_bytes) == memory_kind::pageable;
  const auto *source = static_cast<const std::byte *>(from);

  // The driver reads pageable memory at once, and writes it before it returns.
  std::vector<std::byte> staged;
  if (check_range(from, from_bytes) == memory_kind::pageable && !to_pageable)
    staged.assign(source, source + from_bytes);
  enqueue(stream, [=, staged = std::move(staged)] {
    for (std::size_t row = 0; row < rows; ++row)
      std::memmove(static_cast<std::byte *>(to) + row * to_pitch,
                   (staged.empty() ? source : staged.data()) + row * from_pitch, row_bytes);
  });
  if (to_pageable)
    run_until(stream, stream.end());
}

template <class Unit>
status fill(const char *function, void *to, Unit value, std::size_t count, CUstream_st *stream) {
  return call(function, needs::gpu, [&] {
    require(check_range(to, count * sizeof value) != memory_kind::pageable,
            "pageable memory cannot be filled");
    require(reinterpret_cast<std::uintptr_t>(to) % sizeof value == 0, "the address must be aligned");
    enqueue(stream_of(stream), [=] { std::fill_n(static_cast<Unit *>(to), count, value); });
  });
}

} // namespace

status cuMemGetInfo_v2(std::size_t *free, std::size_t *total) {
  return call(__func__, needs::context,
              [&] { *free = memory_bytes - current_context()->used_bytes, *total = memory_bytes; });
}

status cuMemAlloc_v2(void **start, std::size_t bytes) {
  return call(__func__, needs::context,
              [&] { *start = allocate(bytes, memory_kind::device, *current_context()); });
}

status cuMemHostAlloc(void **start, std::size_t bytes, unsigned flags) {
  return call(__func__, needs::context, [&] {
    require(flags == 3, "kernels of all devices need the memory portable and mapped");
    *start = allocate(bytes, memory_kind::pinned, *current_context());
  });
}

status cuMemAllocManaged(void **start, std::size_t bytes, unsigned flags) {
  return call(__func__, needs::context, [&] {
    require(flags == 1, "all streams need the memory attached");
    *start = allocate(bytes, memory_kind::managed, *current_context());
  });
}

status cuMemAllocAsync(void **start, std::size_t bytes, CUstream_st *stream) {
  return call(__func__, needs::gpu,
              [&] { *start = allocate(bytes, memory_kind::device, *stream_of(stream).context); });
}

// A real driver may wait for the device here. This one does not, so that a sanitizer sees a free too early.
status cuMemFree_v2(void *start) {
  return call(__func__, needs::context, [&] { release(start, false); });
}

status cuMemFreeHost(void *start) {
  return call(__func__, needs::context, [&] { release(start, true); });
}

status cuMemFreeAsync(void *start, CUstream_st *stream) {
  return call(__func__, needs::gpu, [&] { enqueue(stream_of(stream), [=] { release(start, false); }); });
}

status cuPointerGetAttribute(void *value, pointer_attribute attribute, const void *address) {
  return call(__func__, needs::gpu, [&] {
    const auto *found = find(address);
    if (!found)
      throw refusal{status{invalid_value}};
    if (attribute == pointer_attribute::device)
      *static_cast<int *>(value) = found->second.context->gpu;
    else if (attribute == pointer_attribute::range_start)
      *static_cast<std::byte **>(value) = found->first;
    else
      *static_cast<std::size_t *>(value) = found->second.bytes;
  });
}

status cuMemcpyAsync(void *to, const void *from, std::size_t bytes, CUstream_st *stream) {
  return call(__func__, needs::gpu, [&] { copy_rows(to, 0, from, 0, bytes, 1, stream_of(stream)); });
}

status cuMemcpy2DAsync_v2(const copy_2d *copy, CUstream_st *stream) {
  return call(__func__, needs::gpu, [&] {
    require(copy->to.memory_type == 4 && copy->from.memory_type == 4,
            "the mock knows only unified addresses");
    require(copy->to.pitch >= copy->row_bytes && copy->from.pitch >= copy->row_bytes,
            "a pitch is at least a row");
    copy_rows(const_cast<void *>(copy->to.address), copy->to.pitch, copy->from.address, copy->from.pitch,
              copy->row_bytes, copy->rows, stream_of(stream));
  });
}

status cuMemsetD8Async(void *to, std::uint8_t value, std::size_t count, CUstream_st *stream) {
  return fill(__func__, to, value, count, stream);
}

status cuMemsetD16Async(void *to, std::uint16_t value, std::size_t count, CUstream_st *stream) {
  return fill(__func__, to, value, count, stream);
}

status cuMemsetD32Async(void *to, std::uint32_t value, std::size_t count, CUstream_st *stream) {
  return fill(__func__, to, value, count, stream);
}

status cuMemPrefetchAsync(const void *start, std::size_t bytes, int, CUstream_st *stream) {
  return call(__func__, needs::gpu, [&] {
    stream_of(stream);
    require(check_range(start, bytes) == memory_kind::managed, "only managed memory can be prefetched");
  });
}

status cuMemHostRegister_v2(void *start, std::size_t bytes, unsigned flags) {
  return call(__func__, needs::context, [&] {
    require(flags == host_portable_and_mapped, "registered memory is for the kernels of all contexts");
    if (!state().registered.emplace(reinterpret_cast<std::uintptr_t>(start), bytes).second)
      throw refusal{status::already_registered};
  });
}

status cuCtxGetLimit(std::size_t *bytes, context_limit which) {
  return call(__func__, needs::context, [&] {
    *bytes =
        which == context_limit::stack_bytes ? current_context()->stack_bytes : current_context()->heap_bytes;
  });
}

status cuCtxSetLimit(context_limit which, std::size_t bytes) {
  return call(__func__, needs::context, [&] {
    if (bytes > (which == context_limit::stack_bytes ? 512 << 10 : memory_bytes))
      throw refusal{status::out_of_memory};
    (which == context_limit::stack_bytes ? current_context()->stack_bytes : current_context()->heap_bytes) =
        bytes;
  });
}

ptx::region mock_cuda::find_memory(std::uintptr_t address) {
  for (const auto &[start, bytes] : state().registered)
    if (address - start < bytes)
      return {start, bytes};
  const auto *found = find(reinterpret_cast<void *>(address));
  if (!found || (found->second.kind == memory_kind::device && found->second.context->gpu != running_gpu() &&
                 !state().contexts[running_gpu()].peers.contains(found->second.context->gpu)))
    return {};
  return {reinterpret_cast<std::uintptr_t>(found->first), found->second.bytes};
}

std::uintptr_t mock_cuda::allocate_in_heap(std::size_t bytes) {
  CUctx_st &context = state().contexts[running_gpu()];
  if (bytes == 0 || bytes > context.heap_bytes - context.used_heap_bytes)
    return 0;
  context.used_heap_bytes += bytes;
  return reinterpret_cast<std::uintptr_t>(allocate(bytes, memory_kind::device, context));
}

void mock_cuda::free_in_heap(std::uintptr_t start) {
  if (const auto *found = find(reinterpret_cast<void *>(start)))
    found->second.context->used_heap_bytes -= found->second.bytes;
  if (start != 0)
    release(reinterpret_cast<void *>(start), /*pinned=*/false);
}
