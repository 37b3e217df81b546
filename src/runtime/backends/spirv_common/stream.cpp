#include "backends/spirv_common/stream.hpp"

#include <falx/abi/targets/spirv.hpp>

#include <cstring>

namespace falx::runtime::spirv {

bool stream::pack_parameter(const gpu::grid_call &call) {
  const abi::spirv::parameter_layout layout(call.parameter_bytes[0], call.parameter_bytes[1]);
  abi::spirv::launch_facts facts{{call.block[0], call.block[1], call.block[2]}, call.local_bytes, nullptr, 0};
  parameter_.resize(layout.size);
  std::memcpy(parameter_.data(), call.parameters[0], call.parameter_bytes[0]);
  std::memcpy(&parameter_[layout.arguments], call.parameters[1], call.parameter_bytes[1]);
  if (call.kernel.compiled->stop_count != 0) {
    std::byte *field = &parameter_[layout.arguments + offsetof(abi::gpu_arguments, stop)];
    std::uint64_t *cell = nullptr;
    std::memcpy(static_cast<void *>(&cell), field, sizeof cell);
    cell = owner_.stops.stand_in_for(cell);
    std::memcpy(field, static_cast<void *>(&cell), sizeof cell);
    std::tie(facts.stopped_launch, facts.launch) = owner_.stops.next_flag();
  }
  std::memcpy(&parameter_[layout.facts], &facts, sizeof facts);
  return layout.is_by_value();
}

void stream::launch_grid(const gpu::grid_call &call) {
  auto &entry = static_cast<function &>(call.entry);
  staged_closure staged{};
  const auto release = [&](const staged_closure *used) { release_closure(*used); };
  std::unique_ptr<staged_closure, decltype(release)> owner(nullptr, release);
  if (!pack_parameter(call)) {
    owner.reset(&(staged = reserve_closure(parameter_.size())));
    upload(staged.address, parameter_.data(), parameter_.size());
  }
  const auto [x, y, z] = call.block;
  const std::scoped_lock lock(entry.launching);
  enqueue_kernel(
      {call, entry.takes_one_row ? std::array{x * y * z, 1U, 1U} : call.block, parameter_, staged.address,
       std::max<std::size_t>(call.local_bytes + owner_.local_padding(), abi::local_memory_alignment)});
}

gpu::stream::staged_closure stream::reserve_closure(std::size_t bytes) {
  void *address = owner_.allocate_from_driver(memory_kind::device, bytes);
  if (!address)
    fail(sycl::errc::memory_allocation, "'%s' has no room for a closure of %zu bytes",
         owner_.specs.name.c_str(), bytes);
  return {address, false};
}

void stream::release_closure(const staged_closure &closure) noexcept {
  keep({closure.address,
        [&owner = owner_](void *start) { owner.free_to_driver(memory_kind::device, start); }});
}

void stream::upload(void *to, const void *from, std::size_t bytes) {
  const auto *first = static_cast<const std::byte *>(from);
  const auto lasting = std::make_shared<std::vector<std::byte>>(first, first + bytes);
  copy_by_driver(to, lasting->data(), bytes);
  keep(lasting);
}

} // namespace falx::runtime::spirv
