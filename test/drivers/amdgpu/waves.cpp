// Runs a grid, with a fiber for each lane, and stands in for the instructions that depend on who runs them.
//
// A lane runs alone from one meeting to the next. When all the lanes of a wave have stopped, those at the
// lowest place go on together, and they are what an instruction there sees as active. The others cannot run
// meanwhile, so a lane that spins on one of them hangs, as on the hardware. A barrier counts waves, and not
// lanes.
#include "host_code.hpp"

#include <boost/context/detail/fcontext.hpp>

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cstring>
#include <list>
#include <random>

#include <sys/mman.h>

namespace amdgpu {
namespace {

namespace fiber = boost::context::detail;

constexpr std::size_t fiber_stack_bytes = 1 << 20, frame_bytes = 256;
constexpr word finished = UINT64_MAX;
constexpr std::uint32_t longest_exclusion = 1 << 20; ///< In meetings of the other lanes.
constexpr int unset = 0xCD;

enum class space : word { flat = 0, global = 1, shared = 3, constant = 4, own = 5 };

struct alignas(256) memory_line {
  std::byte bytes[256];
};

struct lane {
  extent id;
  word place = 0, operand = 0;
  fiber::fcontext_t resume = nullptr;
  std::byte *stack = nullptr;
};

struct wave {
  std::vector<lane> lanes;
  word active = 0;
  std::array<word, 64> operands{}; ///< Of the active lanes.
  bool is_at_barrier = false, has_ended = false;
  std::uint32_t exclusion = 0;
};

struct block {
  extent id;
  std::vector<memory_line> shared;
  std::vector<wave> waves;
};

/// The mock's lock is held while a kernel runs.
struct {
  const launch *request;
  std::span<std::byte> parameters;
  std::span<const std::byte> last_allocation;
  block *own_block;
  wave *own_wave;
  lane *own_lane;
  fiber::fcontext_t scheduler;
} now;

std::vector<std::byte *> &spare_stacks() {
  static auto &stacks = *new std::vector<std::byte *>;
  return stacks;
}

std::size_t shared_bytes() {
  return now.request->code.translated->static_shared_bytes + now.request->dynamic_shared_bytes;
}

void stop_at(word place) {
  now.own_lane->place = place;
  now.scheduler = fiber::jump_fcontext(now.scheduler, nullptr).fctx;
}

const void *parameter_value(const parameter &which) {
  const void *value = &now.parameters[which.offset];
  if (which.is_address)
    std::memcpy(&value, value, sizeof value);
  return value;
}

void start_lane(fiber::transfer_t from) {
  now.scheduler = from.fctx;
  const kernel &code = now.request->code;
  code.translated->entry(parameter_value(code.parameters.at(0)), parameter_value(code.parameters.at(1)));
  stop_at(finished);
}

void retire(lane &done) {
  done.place = finished;
  if (done.stack)
    spare_stacks().push_back(std::exchange(done.stack, nullptr));
}

void resume(lane &next) {
  if (!next.stack) {
    if (spare_stacks().empty())
      spare_stacks().push_back(
          static_cast<std::byte *>(mmap(nullptr, fiber_stack_bytes, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)));
    next.stack = spare_stacks().back();
    spare_stacks().pop_back();
    next.resume = fiber::make_fcontext(next.stack + fiber_stack_bytes, fiber_stack_bytes, start_lane);
  }
  now.own_lane = &next;
  next.resume = fiber::jump_fcontext(next.resume, nullptr).fctx;
  if (next.place == finished)
    retire(next);
}

/// Takes the lanes at the lowest place to their next meeting.
void step(wave &own, std::uint32_t scramble) {
  now.own_wave = &own;
  const word place = std::ranges::min(own.lanes, {}, &lane::place).place;
  bool excludes_some = false;
  own.active = 0;
  for (std::size_t index = 0; index < own.lanes.size(); ++index) {
    const lane &each = own.lanes[index];
    own.active |= word{each.place == place} << index;
    own.operands[index] = each.operand;
    excludes_some |= each.place != place && each.place != finished;
  }
  own.exclusion = excludes_some ? own.exclusion + 1 : 0;
  if (own.exclusion == longest_exclusion)
    fault("a wave hangs, because some of its lanes wait for others");
  for (std::size_t index = 0; index < 64 && !own.has_ended; ++index)
    if (own.active >> (index ^ scramble % 64) & 1)
      resume(own.lanes[index ^ scramble % 64]);
  if (own.has_ended)
    std::ranges::for_each(own.lanes, retire);
  own.has_ended = std::ranges::min(own.lanes, {}, &lane::place).place == finished;
}

/// Returns whether the block is done.
bool step(block &own, std::minstd_rand &random) {
  now.own_block = &own;
  const std::size_t first = random();
  for (std::size_t index = 0; index < own.waves.size(); ++index)
    if (wave &next = own.waves[(first + index) % own.waves.size()]; !next.has_ended && !next.is_at_barrier)
      step(next, random());
  if (std::ranges::all_of(own.waves, [](const wave &each) { return each.has_ended || each.is_at_barrier; }))
    for (wave &each : own.waves)
      each.is_at_barrier = false;
  return std::ranges::all_of(own.waves, &wave::has_ended);
}

extent point_of(std::uint64_t index, const extent &size) {
  return {static_cast<std::uint32_t>(index % size[0]), static_cast<std::uint32_t>(index / size[0] % size[1]),
          static_cast<std::uint32_t>(index / size[0] / size[1])};
}

std::uint64_t volume_of(const extent &size) { return std::uint64_t{size[0]} * size[1] * size[2]; }

block make_block(const launch &request, std::uint64_t index) {
  block made{
      point_of(index, request.grid), std::vector<memory_line>(shared_bytes() / sizeof(memory_line) + 1), {}};
  std::memset(made.shared.data(), unset, shared_bytes());
  for (std::uint64_t thread = 0; thread < volume_of(request.block); ++thread) {
    if (thread % request.code.wave_size == 0)
      made.waves.emplace_back().lanes.reserve(request.code.wave_size);
    made.waves.back().lanes.push_back({point_of(thread, request.block)});
  }
  return made;
}

bool holds(std::span<const std::byte> region, word address, word bytes = 1) {
  const word offset = address - reinterpret_cast<word>(region.data());
  return offset < region.size() && bytes <= region.size() - offset;
}

std::span<const std::byte> shared_memory() { return {now.own_block->shared.data()->bytes, shared_bytes()}; }
std::span<const std::byte> own_stack() { return {now.own_lane->stack, fiber_stack_bytes}; }

bool is_in_global_memory(word address, word bytes) {
  if (holds(now.last_allocation, address, bytes) || holds(now.parameters, address, bytes) ||
      std::ranges::any_of(now.request->code.translated->tables,
                          [&](auto table) { return holds(table, address, bytes); }))
    return true;
  now.last_allocation = now.request->find_memory(reinterpret_cast<const void *>(address));
  return holds(now.last_allocation, address, bytes);
}

word check(word address, word bytes, word alignment, word number) {
  const space named{number};
  const auto may_be = [&](space wanted) { return named == space::flat || named == wanted; };
  const bool is_inside =
      (may_be(space::own) && holds(own_stack(), address, bytes)) ||
      (may_be(space::shared) && holds(shared_memory(), address, bytes)) ||
      ((may_be(space::global) || named == space::constant) && is_in_global_memory(address, bytes));
  if (bytes != 0 && (!is_inside || address % alignment != 0))
    fault("an access of " + std::to_string(bytes) + " bytes in address space " + std::to_string(number) +
          (is_inside ? " is misaligned" : " is outside its memory"));
  return 0;
}

word meet(word place) { return stop_at(place), 0; }

word barrier(word place) {
  stop_at(place);
  now.own_wave->is_at_barrier = true;
  return meet(place);
}

word end_wave(word place) {
  stop_at(place);
  now.own_wave->has_ended = true;
  return meet(finished);
}

word ballot(word place, word vote) {
  now.own_lane->operand = vote;
  stop_at(place);
  word votes = 0;
  for (std::size_t index = 0; index < 64; ++index)
    votes |= (now.own_wave->operands[index] & 1) << index;
  return votes & now.own_wave->active;
}

word read_lane(word place, word value, word source) {
  now.own_lane->operand = value;
  stop_at(place);
  source %= now.request->code.wave_size;
  return now.own_wave->active >> source & 1 ? now.own_wave->operands[source] : 0x0101010101010101U * unset;
}

word permute(word place, word byte_address, word value) { return read_lane(place, value, byte_address / 4); }

/// Adds to `sum` the bits of `mask` below the caller's lane, where its first bit stands for lane `First`.
template <unsigned First> word count_below(word mask, word sum) {
  const auto own = now.own_lane - now.own_wave->lanes.data();
  return sum + std::popcount(mask << First & ((word{1} << own) - 1));
}

/// The GPU's stack grows upwards. The host's frames say nothing of the size of its, so each counts the same.
word stack_pointer() {
  word used = 0;
  for (auto *frame = static_cast<word *>(__builtin_frame_address(0));
       holds(own_stack(), *frame) && *frame > reinterpret_cast<word>(frame);
       frame = reinterpret_cast<word *>(*frame))
    used += frame_bytes;
  if (used > now.request->stack_limit + now.request->code.stack_bytes)
    fault("a thread overflows its stack");
  return used;
}

word hidden_parameters() {
  return reinterpret_cast<word>(
      &now.parameters[now.request->code.hidden_parameters.at("hidden_block_count_x")]);
}

template <int Axis> word thread_id() { return now.own_lane->id[Axis]; }
template <int Axis> word block_id() { return now.own_block->id[Axis]; }

void fill_parameters(const launch &request) {
  std::ranges::copy(request.parameters, now.parameters.begin());
  for (const int axis : {0, 1, 2})
    if (const auto size =
            request.code.hidden_parameters.find(std::string("hidden_group_size_") + "xyz"[axis]);
        size != request.code.hidden_parameters.end())
      std::memcpy(&now.parameters[size->second], &request.block[axis], sizeof(std::uint16_t));
}

} // namespace

stand_ins wave_stand_ins() {
  constexpr bool meets = true;
  return {
      {"mock.check", check},
      {"mock.meet", {meet, meets}},
      {"mock.shared_address",
       +[](word offset) { return reinterpret_cast<word>(shared_memory().data()) + offset; }},
      {"llvm.stacksave.p5", stack_pointer},
      {"llvm.trap", +[]() -> word { fault("a wave traps"); }},
      {"llvm.amdgcn.ballot", {ballot, meets}},
      {"llvm.amdgcn.ds.bpermute", {permute, meets}},
      {"llvm.amdgcn.endpgm", {end_wave, meets}},
      {"llvm.amdgcn.implicitarg.ptr", hidden_parameters},
      {"llvm.amdgcn.is.private", +[](word address) -> word { return holds(own_stack(), address); }},
      {"llvm.amdgcn.is.shared", +[](word address) -> word { return holds(shared_memory(), address); }},
      {"llvm.amdgcn.mbcnt.hi", count_below<32>},
      {"llvm.amdgcn.mbcnt.lo", count_below<0>},
      {"llvm.amdgcn.readlane", {read_lane, meets}},
      {"llvm.amdgcn.s.barrier", {barrier, meets}},
      {"llvm.amdgcn.wave.barrier", {meet, meets}},
      {"llvm.amdgcn.workgroup.id.x", block_id<0>},
      {"llvm.amdgcn.workgroup.id.y", block_id<1>},
      {"llvm.amdgcn.workgroup.id.z", block_id<2>},
      {"llvm.amdgcn.workitem.id.x", thread_id<0>},
      {"llvm.amdgcn.workitem.id.y", thread_id<1>},
      {"llvm.amdgcn.workitem.id.z", thread_id<2>},
  };
}

const launch &running_launch() { return *now.request; }

void fault(const std::string &what) {
  std::fprintf(stderr, "mock GPU: %s%s%s\n", now.request ? now.request->code.name.c_str() : "",
               now.request ? ": " : "", what.c_str());
  std::fflush(nullptr);
  std::abort();
}

void run(const launch &request) {
  std::fenv_t hosts;
  std::fegetenv(&hosts);
  std::fesetenv(FE_DFL_ENV);
  std::vector<memory_line> parameters(request.code.parameter_bytes / sizeof(memory_line) + 1);
  now = {};
  now.request = &request;
  now.parameters = {parameters.data()->bytes, request.code.parameter_bytes};
  fill_parameters(request);
  if (!request.code.translated)
    request.code.translated = translate(request.code);

  std::minstd_rand random(request.seed);
  std::list<block> resident;
  for (std::uint64_t next = 0; next < volume_of(request.grid) || !resident.empty();) {
    while (next < volume_of(request.grid) && (resident.empty() || request.is_cooperative))
      resident.push_back(make_block(request, next++));
    resident.remove_if([&](block &each) { return step(each, random); });
  }
  now = {};
  std::fesetenv(&hosts);
}

} // namespace amdgpu
