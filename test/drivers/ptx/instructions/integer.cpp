// Integer arithmetic. Operands are extended to 64 bits by their type, so one function serves every width.
#include "read/statement.hpp"
#include "run/thread.hpp"

#include <algorithm>

namespace ptx {
namespace {

using wide = __int128_t;

enum part : std::uint8_t { low, high, whole };
enum carrying : std::uint8_t { takes_carry = 4, gives_carry = 8 };

word input(const thread &self, const instruction &step, int index) {
  return self.read(step.operands[index], step.of);
}

/// The number itself, where signed and unsigned differ.
wide number(const thread &self, const instruction &step, int index) {
  const word bits = input(self, step, index);
  return step.of.is_signed() ? wide{static_cast<std::int64_t>(bits)} : wide{bits};
}

word product(const thread &self, const instruction &step) {
  if ((step.mode & 3) != high)
    return input(self, step, 1) * input(self, step, 2);
  return static_cast<__uint128_t>(number(self, step, 1)) * number(self, step, 2) >> step.of.width;
}

void add_with_carry(thread &self, const instruction &step, word first, word second, bool subtracts) {
  const wide rest = wide{second & step.of.mask} + ((step.mode & takes_carry) != 0 && self.carry ? 1 : 0);
  const wide sum = (first & step.of.mask) + (subtracts ? -rest : rest);
  if ((step.mode & gives_carry) != 0)
    self.carry = sum >> step.of.width != 0;
  self.write(step.operands[0], sum);
}

template <word (*Compute)(word, word)> void on_bits(thread &self, const instruction &step) {
  self.write(step.operands[0], Compute(self.read(step.operands[1]), self.read(step.operands[2])));
}

template <wide (*Compute)(wide, wide)> void on_numbers(thread &self, const instruction &step) {
  self.write(step.operands[0], Compute(number(self, step, 1), number(self, step, 2)));
}

void multiply(thread &self, const instruction &step) { self.write(step.operands[0], product(self, step)); }

void multiply_add(thread &self, const instruction &step) {
  self.write(step.operands[0], product(self, step) + self.read(step.operands[3]));
}

void multiply_24(thread &self, const instruction &step) {
  const type narrow{0xFFFFFF, step.of.sign >> 8};
  const word full = self.read(step.operands[1], narrow) * self.read(step.operands[2], narrow);
  self.write(step.operands[0], (step.mode == high ? full >> 16 : full) + self.read(step.operands[3]));
}

void add_difference(thread &self, const instruction &step) {
  const wide difference = number(self, step, 1) - number(self, step, 2);
  self.write(step.operands[0], self.read(step.operands[3]) + std::max(difference, -difference));
}

void dot_bytes(thread &self, const instruction &step) {
  const type first{0xFF, step.of.sign >> 24}, second{0xFF, step.from.sign >> 24};
  word sum = self.read(step.operands[3]);
  for (unsigned shift = 0; shift < 32; shift += 8)
    sum += first.extend(self.read(step.operands[1]) >> shift) *
           second.extend(self.read(step.operands[2]) >> shift);
  self.write(step.operands[0], sum);
}

// PTX leaves the result of a division by zero open, and does not trap.
constexpr form plain_forms[] = {
    {"add", 3, on_bits<+[](word a, word b) { return a + b; }>},
    {"sub", 3, on_bits<+[](word a, word b) { return a - b; }>},
    {"neg", 2, on_bits<+[](word a, word) { return -a; }>},
    {"div", 3, on_numbers<+[](wide a, wide b) { return b == 0 ? wide{poison_word} : a / b; }>},
    {"rem", 3, on_numbers<+[](wide a, wide b) { return b == 0 ? wide{poison_word} : a % b; }>},
    {"abs", 2, on_numbers<+[](wide a, wide) { return a < 0 ? -a : a; }>},
    {"min", 3, on_numbers<+[](wide a, wide b) { return a < b ? a : b; }>},
    {"max", 3, on_numbers<+[](wide a, wide b) { return a < b ? b : a; }>},
    {"mul", 3, multiply},
    {"mad", 4, multiply_add},
    {"mul24", 3, multiply_24},
    {"mad24", 4, multiply_24},
    {"sad", 4, add_difference},
    {"dp4a", 4, dot_bytes},
};

constexpr form carrying_forms[] = {
    {"add", 3,
     [](thread &self, const instruction &step) {
       add_with_carry(self, step, input(self, step, 1), input(self, step, 2), /*subtracts=*/false);
     }},
    {"sub", 3,
     [](thread &self, const instruction &step) {
       add_with_carry(self, step, input(self, step, 1), input(self, step, 2), /*subtracts=*/true);
     }},
    {"mad", 4,
     [](thread &self, const instruction &step) {
       add_with_carry(self, step, product(self, step), input(self, step, 3), /*subtracts=*/false);
     }},
};

} // namespace

void decode_integer(statement &text, instruction &decoded) {
  std::string_view opcode = text.opcode;
  if (opcode == "addc" || opcode == "subc" || opcode == "madc") {
    opcode.remove_suffix(1);
    decoded.mode |= takes_carry;
  }
  decoded.mode |= text.take(".cc") ? gives_carry : 0;
  const form *known = decoded.mode == 0 ? find_form(plain_forms, opcode) : find_form(carrying_forms, opcode);
  if (!known)
    return;
  if (opcode.starts_with("mul") || opcode.starts_with("mad"))
    decoded.mode |= text.require_one_of({".lo", ".hi", ".wide"});
  decoded.of = text.take_type();
  if (opcode == "dp4a")
    decoded.from = text.take_type();
  text.give_operands(decoded, known->operands);
  decoded.run = known->run;
}

} // namespace ptx
