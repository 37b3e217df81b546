// Barriers and the operations of a warp. Each has two halves: a thread arrives with an offer, and once the
// block has seen all of them arrive, `finish` gives each its result.
#include "read/statement.hpp"
#include "run/thread.hpp"

#include <bit>

namespace ptx {
namespace {

/// Every collective has its operands in these places.
enum place : std::uint8_t { result, second_result, offered, source_lane, bounds, awaited };

void arrive_at_warp(thread &self, const instruction &step) {
  self.awaited = self.read_32(step.operands[awaited]);
  if ((self.awaited & self.registers[this_lane]) == 0)
    throw fault(fault::kind::undefined, "the mask leaves out the thread's own lane");
  self.offer = self.read(step.operands[offered], step.of);
  self.state = thread::status::at_warp;
}

void arrive_at_convergence(thread &self, const instruction & /*step*/) {
  self.awaited = ~0U;
  self.state = thread::status::at_convergence;
}

void arrive_at_barrier(thread &self, const instruction &step) {
  self.awaited = self.read_32(step.operands[awaited]);
  self.offer = self.holds(step.operands[offered]);
  self.state = thread::status::at_barrier;
}

void no_result(thread & /*self*/, const instruction & /*step*/, const meeting & /*met*/) {}

enum class direction : std::uint8_t { up, down, butterfly, index };

void shuffle(thread &self, const instruction &step, const meeting &met) {
  const int lane = static_cast<int>(self.registers[lane_id]);
  const int operand = static_cast<int>(self.read(step.operands[source_lane]) & 31);
  const int limits = static_cast<int>(self.read(step.operands[bounds]) & 0x1F1F), segment = limits >> 8;
  const int first = lane & segment, edge = first | (limits & 31 & ~segment);
  const int sources[] = {lane - operand, lane + operand, lane ^ operand, first | (operand & ~segment)};
  const bool inside =
      direction{step.mode} == direction::up ? sources[step.mode] >= edge : sources[step.mode] <= edge;
  const int source = inside ? sources[step.mode] : lane;
  self.write(step.operands[result], (met.lanes >> source & 1) != 0 ? met.offers[source] : poison_word);
  self.write(step.operands[second_result], inside);
}

std::uint32_t lanes_that_offer(const meeting &met, word value) {
  std::uint32_t lanes = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    lanes |= met.offers[lane] == value ? 1U << lane : 0;
  return lanes & met.lanes;
}

void vote(thread &self, const instruction &step, const meeting &met) {
  const std::uint32_t ayes = lanes_that_offer(met, 1);
  const word results[] = {ayes == met.lanes, ayes != 0, ayes == met.lanes || ayes == 0, ayes};
  self.write(step.operands[result], results[step.mode]);
}

void match(thread &self, const instruction &step, const meeting &met) {
  const std::uint32_t alike = lanes_that_offer(met, self.offer);
  const bool wants_all = step.mode != 0;
  self.write(step.operands[result], wants_all && alike != met.lanes ? 0 : alike);
  self.write(step.operands[second_result], alike == met.lanes);
}

void reduce(thread &self, const instruction &step, const meeting &met) {
  word total = met.offers[std::countr_zero(met.lanes)];
  for (std::uint32_t rest = met.lanes & (met.lanes - 1); rest != 0; rest &= rest - 1) {
    const word next = met.offers[std::countr_zero(rest)];
    const bool is_less = static_cast<std::int64_t>(next) < static_cast<std::int64_t>(total);
    const word results[] = {total + next, is_less ? next : total, is_less ? total : next,
                            total & next, total | next,           total ^ next};
    total = results[step.mode];
  }
  self.write(step.operands[result], total);
}

constexpr decltype(instruction::finish) barrier_reductions[] = {
    [](thread &self, const instruction &step, const meeting &met) {
      self.write(step.operands[result], met.votes);
    },
    [](thread &self, const instruction &step, const meeting &met) {
      self.write(step.operands[result], met.votes == met.arrivals);
    },
    [](thread &self, const instruction &step, const meeting &met) {
      self.write(step.operands[result], met.votes != 0);
    },
};

/// Moves the operands from the order of the text to their places.
void arrange(const statement &text, instruction &decoded, std::initializer_list<place> places) {
  instruction written;
  text.give_operands(written, places.size());
  decoded.operands[second_result] = {discarded};
  for (const place &each : places)
    decoded.operands[each] = written.operands[&each - places.begin()];
}

/// The mode says whether all threads of a warp must be at this very instruction.
void decode_barrier(statement &text, instruction &decoded) {
  text.take(".cta");
  decoded.mode = text.take(".aligned") || text.opcode == "bar" ? 1 : 0;
  decoded.run = arrive_at_barrier;
  if (text.require_one_of({".sync", ".red"}) == 0) {
    decoded.finish = no_result;
    return arrange(text, decoded, {awaited});
  }
  text.take_type();
  decoded.finish = barrier_reductions[text.require_one_of({".popc", ".and", ".or"})];
  arrange(text, decoded, {result, awaited, offered});
}

void decode_warp_operation(statement &text, instruction &decoded) {
  text.require_one_of({".sync"});
  decoded.run = arrive_at_warp;
  if (text.opcode == "bar") {
    decoded.finish = no_result;
    return arrange(text, decoded, {awaited});
  }
  decoded.of = text.take_type();
  text.add_second_result();
  if (text.opcode == "shfl") {
    decoded.mode = text.require_one_of({".up", ".down", ".bfly", ".idx"});
    decoded.finish = shuffle;
    return arrange(text, decoded, {result, second_result, offered, source_lane, bounds, awaited});
  }
  arrange(text, decoded, {result, second_result, offered, awaited});
  if (text.opcode == "vote") {
    decoded.of = *type_named(".pred");
    decoded.mode = text.require_one_of({".all", ".any", ".uni", ".ballot"});
    decoded.finish = vote;
  } else if (text.opcode == "match") {
    decoded.mode = text.require_one_of({".any", ".all"});
    decoded.finish = match;
  } else {
    decoded.mode = text.require_one_of({".add", ".min", ".max", ".and", ".or", ".xor"});
    decoded.finish = reduce;
  }
}

} // namespace

void decode_collective(statement &text, instruction &decoded) {
  const std::string_view opcode = text.opcode;
  if (opcode == "shfl" || opcode == "vote" || opcode == "match" || opcode == "redux" ||
      (opcode == "bar" && text.take(".warp"))) {
    decode_warp_operation(text, decoded);
  } else if (opcode == "bar" || opcode == "barrier") {
    decode_barrier(text, decoded);
  } else if (opcode == "activemask") {
    text.take_type();
    arrange(text, decoded, {result});
    decoded.run = arrive_at_convergence;
    decoded.finish = [](thread &self, const instruction &step, const meeting &met) {
      self.write(step.operands[result], met.lanes);
    };
  }
}

} // namespace ptx
