// Loads, stores, atomics and the arithmetic of address spaces. One host thread runs a whole launch, so every
// order of memory holds, and fences do nothing.
#include "run/memory.hpp"
#include "instructions/formats.hpp"
#include "read/statement.hpp"

#include <atomic>
#include <cstring>

namespace ptx {
namespace {

/// Calls `use` with an unsigned integer of that many bytes.
template <class Use> word with_unit(unsigned bytes, Use use) {
  return bytes == 4   ? use(std::uint32_t{})
         : bytes == 8 ? use(std::uint64_t{})
         : bytes == 2 ? use(std::uint16_t{})
                      : use(std::uint8_t{});
}

/// A thread that polls must let the others run, or it would wait for ever.
void count_poll(thread &self, const instruction &step) {
  if (step.polls && --self.patience == 0)
    self.state = thread::status::gave_way;
}

void load(thread &self, const instruction &step) {
  const unsigned bytes = step.of.bytes();
  const std::byte *from =
      locate(self, step.in, self.read(step.operands[step.count]), bytes * step.count, access{step.mode});
  for (unsigned element = 0; element < step.count; ++element)
    self.write(step.operands[element], step.of.extend(with_unit(bytes, [&](auto unit) -> word {
      std::memcpy(&unit, from + element * bytes, sizeof unit);
      return unit;
    })));
  count_poll(self, step);
}

void store(thread &self, const instruction &step) {
  const unsigned bytes = step.of.bytes();
  std::byte *to = locate(self, step.in, self.read(step.operands[0]), bytes * step.count, access::store);
  for (unsigned element = 0; element < step.count; ++element)
    with_unit(bytes, [&](auto unit) -> word {
      unit = self.read(step.operands[1 + element]);
      std::memcpy(to + element * bytes, &unit, sizeof unit);
      return unit;
    });
}

enum class update : std::uint8_t { add, bit_and, bit_or, bit_xor, min, max, exchange, compare, inc, dec };

word floating_sum(const type &format, word old, word value, bool flushes) {
  word sum = 0;
  for (unsigned shift = 0; shift < format.elements * format.width; shift += format.width)
    sum |= bits_of(value_of(old >> shift, format, flushes) + value_of(value >> shift, format, flushes),
                   format, flushes)
           << shift;
  return sum;
}

word updated(const thread &self, const instruction &step, word old, space where) {
  const type &of = step.of;
  if (of.is_floating()) // Only the adder beside global memory lacks subnormal numbers.
    return floating_sum(of, old, self.read(step.operands[2]), of.width == 32 && where == space::global);
  const word value = self.read(step.operands[2]) & of.mask;
  const bool is_less = (old ^ of.sign) < (value ^ of.sign);
  switch (update{step.mode}) {
  case update::add:
    return old + value;
  case update::bit_and:
    return old & value;
  case update::bit_or:
    return old | value;
  case update::bit_xor:
    return old ^ value;
  case update::min:
    return is_less ? old : value;
  case update::max:
    return is_less ? value : old;
  case update::compare:
    return old == value ? self.read(step.operands[3]) : old;
  case update::inc:
    return is_less ? old + 1 : 0;
  case update::dec:
    return old == 0 || old > value ? value : old - 1;
  default:
    return value;
  }
}

/// It is atomic on the host too, whose threads may share the memory.
void update_atomically(thread &self, const instruction &step) {
  const word address = self.read(step.operands[1]);
  const space where = step.in == space::generic ? space_of(address) : step.in;
  if (where == space::local)
    throw fault(fault::kind::illegal_address, "local memory has no atomic operations");
  std::byte *place = locate(self, where, address, step.of.bytes(), access::store);
  self.write(step.operands[0], with_unit(step.of.bytes(), [&]<class Unit>(Unit old) -> word {
               const std::atomic_ref<Unit> target(*reinterpret_cast<Unit *>(place));
               old = target.load();
               while (!target.compare_exchange_weak(old, updated(self, step, old, where)))
                 ;
               return old;
             }));
  count_poll(self, step);
}

void to_generic(thread &self, const instruction &step) {
  const word address = self.read(step.operands[1]);
  self.write(step.operands[0],
             step.in == space::global ? address : window_of(step.in) + static_cast<std::uint32_t>(address));
}

void from_generic(thread &self, const instruction &step) {
  self.write(step.operands[0], self.read(step.operands[1]) - window_of(step.in));
}

void test_space(thread &self, const instruction &step) {
  const space found = space_of(self.read(step.operands[1]));
  // The window of parameters lies inside that of global memory.
  self.write(step.operands[0], found == step.in || (found == space::parameter && step.in == space::global));
}

/// Returns whether the access is one that sees other threads' stores.
bool take_order(statement &text) {
  text.ignore({".weak", ".cta", ".cluster", ".gpu", ".sys"});
  return text.take_one_of({".volatile", ".relaxed", ".acquire", ".release", ".acq_rel", ".sc"}).has_value();
}

void decode_transfer(statement &text, instruction &decoded) {
  decoded.of = text.take_type();
  decoded.in = text.take_space();
  decoded.polls = take_order(text);
  decoded.count = text.take(".v2") ? 2 : text.take(".v4") ? 4 : 1;
  decoded.mode = static_cast<std::uint8_t>(text.take(".nc") ? access::read_only_load : access::load);
  text.ignore({".ca", ".cg", ".cs", ".lu", ".cv", ".wb", ".wt"});
  text.give_operands(decoded, decoded.count + 1);
  decoded.run = text.opcode == "st" ? store : load;
}

void decode_atomic(statement &text, instruction &decoded) {
  decoded.of = text.take_type();
  decoded.in = text.take_space();
  decoded.mode = decoded.of.is_floating() ? text.require_one_of({".add"})
                                          : text.require_one_of({".add", ".and", ".or", ".xor", ".min",
                                                                 ".max", ".exch", ".cas", ".inc", ".dec"});
  decoded.polls = true;
  take_order(text);
  text.take(".noftz");
  if (text.opcode == "red")
    text.operands.insert(text.operands.begin(), {discarded});
  text.give_operands(decoded, update{decoded.mode} == update::compare ? 4 : 3);
  decoded.run = update_atomically;
}

} // namespace

void decode_memory(statement &text, instruction &decoded) {
  if (text.opcode == "ld" || text.opcode == "ldu" || text.opcode == "st") {
    decode_transfer(text, decoded);
  } else if (text.opcode == "atom" || text.opcode == "red") {
    decode_atomic(text, decoded);
  } else if (text.opcode == "cvta" || text.opcode == "isspacep") {
    decoded.in = text.take_space();
    text.ignore({".u32", ".u64"});
    text.give_operands(decoded, 2);
    decoded.run = text.opcode == "isspacep" ? test_space : text.take(".to") ? from_generic : to_generic;
  } else if (text.opcode == "fence" || text.opcode == "membar" || text.opcode == "prefetch") {
    take_order(text);
    text.ignore({".gl", ".global", ".L1", ".L2"});
    decoded.run = [](thread &, const instruction &) {};
  }
}

} // namespace ptx
