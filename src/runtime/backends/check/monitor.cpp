#include "backends/check/monitor.hpp"

#include "backends/cpu_common/aligned_bytes.hpp"
#include "core/kernels/globals.hpp"

#include <algorithm>

#include <link.h>

namespace falx::runtime::check {
namespace {

constexpr std::string_view guard_the_index =
    "guard the index, as a range rounded up to whole work-groups needs, or allocate more";
constexpr std::string_view order_the_commands =
    "pass the first command's event to depends_on, wait for it, or use an in-order queue";

/// A kernel's own constants, when it reaches them through a pointer that the compiler could not follow.
bool is_constant(const void *address) {
  const auto search = [](dl_phdr_info *object, std::size_t, void *sought) -> int {
    return std::ranges::any_of(std::span(object->dlpi_phdr, object->dlpi_phnum), [&](const ElfW(Phdr) &
                                                                                     segment) {
      const bool read_only =
          segment.p_type == PT_GNU_RELRO || (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W));
      return read_only && lies_in(sought, 1, reinterpret_cast<void *>(object->dlpi_addr + segment.p_vaddr),
                                  segment.p_memsz);
    });
  };
  return dl_iterate_phdr(search, const_cast<void *>(address)) != 0;
}

bool is_private(const item_clock &item, const void *address) {
  return address >= __builtin_frame_address(0) && address < item.stack_top;
}

atomicity atomicity_of(std::uint32_t flags) {
  if (!(flags & abi::check_atomic))
    return atomicity::none;
  return flags & abi::check_within_group ? atomicity::within_group : atomicity::full;
}

std::string describe_action(const memory_access &access) {
  return text("%s %zu byte%s", access.flags & abi::check_writes ? "writes" : "reads", access.bytes,
              access.bytes == 1 ? "" : "s");
}

std::string describe_other(const stamp &old, bool writes) {
  return text("the other access: %s %s at %s", execution_of(old.item()).name_item(old.item()).c_str(),
              writes ? "wrote" : "read", spell(old.line()));
}

} // namespace

monitor::local_area::local_area(std::size_t size, std::size_t least_alignment, std::uint64_t name)
    : bytes(size), alignment(least_alignment), key(name), accesses(size) {
  const std::size_t unit = std::max(alignment, abi::local_memory_alignment), whole = (size / unit + 1) * unit;
  memory.reset(static_cast<std::byte *>(std::aligned_alloc(unit, whole)));
  if (!memory)
    cpu::out_of_memory("local memory", whole);
  std::fill_n(start(), whole, std::byte{0});
}

monitor::monitor(const execution &command, std::span<const std::byte> closure, std::uint32_t sub_group_width)
    : command_(command), closure_(closure), sub_group_width_(sub_group_width),
      horizon_(commands().follows_all(command.origin.command) ? command.first_item : 1) {
  local_.emplace_back(command.shape.local_bytes, 0, 0);
}

void *monitor::check(const item_clock &item, const memory_access &access) {
  bool good = access.bytes == 0;
  if (!good && access.bound != abi::check_unbounded &&
      !lies_in(access.address, access.bytes, access.base, access.bound)) {
    complain(mistake::out_of_bounds, {item, access, nullptr}, "outside its array", guard_the_index);
  } else if (!good) {
    // The base counts only if it is in an allocation, since a program may keep a pointer before one.
    heap_block *block = block_near(access.base);
    if (!block || !block->holds(access.base, 0))
      block = block_near(access.address);
    good = block ? check_heap(item, access, *block) : check_elsewhere(item, access);
  }
  if (good)
    return access.address;
  constexpr std::size_t alignment = 256;
  if (harmless_.size() < access.bytes + alignment)
    harmless_.resize(access.bytes + alignment);
  std::byte *start = harmless_.data() + -reinterpret_cast<std::uintptr_t>(harmless_.data()) % alignment;
  std::fill_n(start, access.bytes, std::byte{0});
  return start;
}

bool monitor::check_heap(const item_clock &item, const memory_access &access, heap_block &block) {
  const subject now{item, access, &block};
  if (block.is_freed) {
    complain(mistake::freed, now, "after sycl::free", "free the memory after the last command that uses it");
    return false;
  }
  if (!block.holds(access.address, access.bytes)) {
    complain(mistake::out_of_bounds, now, "outside its allocation", guard_the_index);
    return false;
  }
  block.last_user = item.serial;
  const std::size_t offset = static_cast<std::byte *>(access.address) - block.start;
  if (block.accesses.splits_cells(offset, access.bytes))
    windows_.close_all();
  visit(now, block.accesses.cells(offset, access.bytes));
  return true;
}

bool monitor::check_elsewhere(const item_clock &item, const memory_access &access) {
  const subject now{item, access, nullptr};
  local_area *area = local_area_of(access.address);
  if (area && lies_in(access.address, access.bytes, area->start(), area->bytes)) {
    visit(now, area->accesses.cells(static_cast<std::byte *>(access.address) - area->start(), access.bytes));
    return true;
  }
  if (is_private(item, access.address) ||
      lies_in(access.address, access.bytes, closure_.data(), closure_.size()))
    return true;
  constexpr std::uintptr_t null_pages = 1 << 20;
  if (area || in_heap(access.address) || reinterpret_cast<std::uintptr_t>(access.address) < null_pages) {
    complain(mistake::out_of_bounds, now, "outside all allocations",
             "check that the pointer is set, that its allocation succeeded, and the index");
    return false;
  }
  if (lies_in_global(access.address, access.bytes) ||
      (is_constant(access.address) && !(access.flags & abi::check_writes)))
    return true;
  complain(mistake::host_memory, now, "that a GPU could not reach",
           "allocate with malloc_shared, malloc_host or malloc_device, or use a buffer; capture by value");
  return false;
}

/// Whether the earlier access is ordered before this one.
inline bool monitor::is_before(const stamp &old, const subject &now) const {
  const item_clock &item = now.item;
  if (old.item() < command_.first_item)
    return old.item() < horizon_ || !now.block || !now.block->is_usm ||
           commands().precedes(execution_of(old.item()).origin.command, command_.origin.command);
  if (old.item() == item.serial)
    return true;
  if (in_group(old)) {
    const bool same_sub_group =
        ((old.item() - group_first_) ^ (item.serial - group_first_)) < sub_group_width_;
    if (old.tick() < (same_sub_group ? item.sub_group_barrier : item.group_barrier))
      return true;
  } else if (!now.block) {
    return true; // Another group had this local memory before.
  }
  const std::size_t index = old.item() - command_.first_item;
  return old.tick() < item.acquired && index < published_.size() && old.tick() < published_[index];
}

inline void monitor::visit(const subject &now, std::span<cell> cells) {
  const std::uint32_t flags = now.access.flags;
  const stamp mine{now.item.serial, now.access.line, atomicity_of(flags), tick_};
  const auto both_atomic = [&](const stamp &old) {
    return std::min(old.atomic(), mine.atomic()) >=
           (in_group(old) ? atomicity::within_group : atomicity::full);
  };
  bool initialised = !(flags & abi::check_uses) || (now.block && now.block->is_initialised);
  for (cell &state : cells) {
    initialised |= now.block ? state.write.item() != 0 : in_group(state.write);
    const bool after_write = is_before(state.write, now), after_read = is_before(state.read, now);
    if (!after_write && !both_atomic(state.write))
      report_conflict(now, state.write, true);
    if (!(flags & abi::check_writes)) {
      if (after_read)
        state.read = mine;
      continue;
    }
    if (!after_read && !both_atomic(state.read))
      report_conflict(now, state.read, false);
    if (after_write || mine.atomic() == atomicity::none)
      state.write = mine;
  }
  if (!initialised)
    complain(mistake::uninitialised, now, "that nothing has written",
             now.block ? "fill the memory, or copy to it, before the kernel"
                       : "local memory starts undefined in each group: write it, then call group_barrier");
}

void monitor::synchronise(item_clock &item, std::uint32_t flags) {
  if (flags & abi::check_acquires)
    item.acquired = next_tick();
  if (!(flags & abi::check_releases))
    return;
  publish(item.serial, next_tick());
  // A release also carries what barriers have ordered before it.
  const item_serial end = group_first_ + group_size_;
  const item_serial first_lane = item.serial - (item.serial - group_first_) % sub_group_width_;
  if (item.sub_group_barrier > item.group_barrier)
    for (item_serial lane = first_lane; lane < std::min(end, first_lane + sub_group_width_); ++lane)
      publish(lane, item.sub_group_barrier);
  if (item.group_barrier > std::exchange(group_published_, std::max(group_published_, item.group_barrier)))
    for (item_serial member = group_first_; member < end; ++member)
      publish(member, item.group_barrier);
}

void monitor::publish(item_serial item, std::uint32_t until) {
  const std::size_t index = item - command_.first_item;
  if (index >= published_.size())
    published_.resize(index + 1);
  published_[index] = std::max(published_[index], until);
}

monitor::local_area *monitor::local_area_of(const void *address) {
  for (local_area &area : local_)
    if (lies_in(address, 0, area.start(), area.bytes))
      return &area;
  return nullptr;
}

void *monitor::local_static(std::uint64_t bytes, std::uint64_t alignment, std::uint64_t key) {
  for (local_area &area : local_)
    if (area.bytes == bytes && area.alignment == alignment && area.key == key)
      return area.start();
  return local_.emplace_back(bytes, alignment, key).start();
}

abi::address_space monitor::space_of(const item_clock &item, const void *pointer) {
  if (local_area_of(pointer))
    return abi::address_space::local;
  return is_private(item, pointer) ? abi::address_space::private_ : abi::address_space::global;
}

void monitor::report_index(const item_clock &item, std::uint64_t index, std::uint64_t extent, line_id line) {
  if (is_new(mistake::out_of_bounds, line))
    report(mistake::out_of_bounds, line,
           text("%s uses index %td of an accessor whose range there is %zu",
                command_.name_item(item.serial).c_str(), static_cast<std::ptrdiff_t>(index), extent),
           {command_.describe()}, "guard the index; that of a ranged accessor counts from its offset");
}

void monitor::report_misaligned(const item_clock &item, const memory_access &access,
                                std::uint64_t alignment) const {
  const std::string where = text("at an address that is %zu past a multiple of %zu, which faults on a GPU",
                                 reinterpret_cast<std::uintptr_t>(access.address) % alignment, alignment);
  complain(mistake::misaligned, {item, access, block_near(access.address)}, where.c_str(),
           "round the offset up to the alignment of the type, or copy the bytes with memcpy");
}

void monitor::report_conflict(const subject &now, const stamp &old, bool old_writes) const {
  const mistake kind = old.item() < command_.first_item ? mistake::dependency : mistake::race;
  if (!is_new(kind, now.access.line))
    return;
  const std::string other = describe_other(old, old_writes);
  if (kind == mistake::dependency)
    return complain(kind, now, "that another command uses, and nothing orders the two", order_the_commands,
                    other + "\n  the other " + execution_of(old.item()).describe());
  std::string_view remedy =
      "work-groups cannot wait for each other: use atomic_ref, a reduction or two kernels";
  if (old.atomic() != atomicity::none && (now.access.flags & abi::check_atomic))
    remedy = "atomics of different work-groups need memory_scope::device";
  else if (in_group(old))
    remedy = "put a group_barrier between the two accesses, or make both atomic";
  else if (command_.kind == abi::kernel_kind::range)
    remedy = "give each work-item its own element, or use atomic_ref or a reduction";
  complain(kind, now, "that another work-item uses, and nothing orders the two", remedy, other);
}

void monitor::complain(mistake kind, const subject &now, const char *what, std::string_view remedy,
                       const std::string &other) const {
  if (is_new(kind, now.access.line))
    report(kind, now.access.line,
           command_.name_item(now.item.serial) + ' ' + describe_action(now.access) + ' ' + what,
           {command_.describe(), other, describe_memory(now)}, remedy);
}

std::string monitor::describe_memory(const subject &now) const {
  const memory_access &access = now.access;
  if (now.block)
    return now.block->describe(access.address);
  if (access.bound == abi::check_unbounded)
    return text("memory: address %p", access.address);
  const bool local = std::ranges::any_of(
      local_, [&](const local_area &area) { return lies_in(access.base, 0, area.start(), area.bytes); });
  return text("memory: byte %td of a %s array of %zu bytes",
              static_cast<const char *>(access.address) - static_cast<const char *>(access.base),
              local ? "local" : (is_constant(access.base) ? "constant" : "private"), access.bound);
}

void check_host(const memory_access &access) {
  heap_block *block = block_near(access.address);
  if (!block || access.bytes == 0)
    return;
  const auto complain = [&](mistake kind, const char *what, std::string_view remedy,
                            const std::string &other = {}) {
    if (is_new(kind, access.line))
      report(kind, access.line, "the host " + describe_action(access) + ' ' + what,
             {other, block->describe(access.address)}, remedy);
  };
  if (block->is_freed)
    return complain(mistake::freed, "after sycl::free", "free the memory after its last use");
  if (block->kind == memory_kind::device) {
    block->is_initialised = true;
    return complain(mistake::device_memory, "that only the device can reach",
                    "copy them with queue::memcpy, or allocate with malloc_shared");
  }
  if (!block->holds(access.address, access.bytes))
    return complain(mistake::out_of_bounds, "outside its allocation", "guard the index, or allocate more");
  if (commands().is_idle() || !block->is_usm)
    return;

  const auto check_against = [&](const stamp &old, bool old_writes) {
    if (old.item() == 0)
      return;
    const execution &other = execution_of(old.item());
    if (access.flags & abi::check_atomic) // The program has its own way to wait.
      commands().retire(other.origin.command);
    else if (commands().is_pending(other.origin.command) && is_new(mistake::dependency, access.line))
      complain(mistake::dependency, "that a command may still be using", "wait for the command first",
               describe_other(old, old_writes) + "\n  " + other.describe());
  };
  for (const cell &state :
       block->accesses.covering(static_cast<std::byte *>(access.address) - block->start, access.bytes)) {
    check_against(state.write, true);
    if (access.flags & abi::check_writes)
      check_against(state.read, false);
  }
}

} // namespace falx::runtime::check
