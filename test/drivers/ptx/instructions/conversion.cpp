// `cvt`. A `long double` holds every integer and floating-point value, so each conversion rounds once.
#include "instructions/formats.hpp"
#include "read/statement.hpp"
#include "run/thread.hpp"

#include <algorithm>

namespace ptx {
namespace {

long double source_of(const thread &self, const instruction &step, int index) {
  const word bits = self.read(step.operands[index], step.from);
  if (step.from.is_floating())
    return value_of(bits, step.from, step.flushes && step.from.width == 32);
  return step.from.is_signed() ? static_cast<long double>(static_cast<std::int64_t>(bits)) : bits;
}

long double whole_number(long double value, rounding mode) {
  const rounding_scope scope(mode);
  return std::rint(value);
}

void resize(thread &self, const instruction &step) {
  self.write(step.operands[0], step.of.extend(self.read(step.operands[1], step.from)));
}

void clamp_to_integer(thread &self, const instruction &step) {
  const long double value = whole_number(source_of(self, step, 1), step.round);
  const long double least = -static_cast<long double>(step.of.sign), most = step.of.mask - step.of.sign;
  word result = 0;
  if (std::isnan(value))
    result = step.from.width == 64 || step.of.width == 64 ? word{1} << (step.of.width - 1) : 0;
  else if (value < 0)
    result = static_cast<std::int64_t>(std::max(value, least));
  else
    result = static_cast<word>(std::min(value, most));
  self.write(step.operands[0], step.of.extend(result));
}

void to_floating(thread &self, const instruction &step) {
  const bool to_whole_number = step.mode != 0;
  const rounding_scope scope(step.round);
  word result = 0;
  for (int element = 0; element < step.of.elements; ++element) {
    long double value = source_of(self, step, 1 + element);
    value = to_whole_number ? std::rint(value) : value;
    value = step.saturates ? clamp_to_unit(value) : value;
    result = result << 16 | bits_of(value, step.of, step.flushes && step.of.width == 32);
  }
  self.write(step.operands[0], result);
}

} // namespace

void decode_conversion(statement &text, instruction &decoded) {
  if (text.opcode != "cvt")
    return;
  decoded.of = text.take_type();
  decoded.from = text.take_type();
  const auto to_whole_number = text.take_one_of({".rni", ".rzi", ".rmi", ".rpi"});
  decoded.mode = to_whole_number ? 1 : 0;
  decoded.round =
      rounding{text.take_one_of({".rn", ".rz", ".rm", ".rp"}).value_or(to_whole_number.value_or(0))};
  decoded.flushes = text.take(".ftz");
  decoded.saturates = text.take(".sat");
  text.give_operands(decoded, 1 + decoded.of.elements);
  if (decoded.of.is_floating())
    decoded.run = to_floating;
  else
    decoded.run = decoded.from.is_floating() || decoded.saturates ? clamp_to_integer : resize;
}

} // namespace ptx
