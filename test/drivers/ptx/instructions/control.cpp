// Branches, calls, the ends of a thread, and the functions that a driver supplies.
#include "read/statement.hpp"
#include "run/memory.hpp"

#include <algorithm>
#include <cstring>

namespace ptx {
namespace {

constexpr word top_of_stack = 0xFFFC00;

/// The variable in the frame whose address is `frame`.
std::byte *place_of(thread &self, word frame, const variable &which) {
  return &self.storage.stack[frame - first_address + which.offset];
}

void copy_variables(thread &self, word from_frame, const std::vector<variable> &from, word to_frame,
                    const std::vector<variable> &to) {
  for (std::size_t index = 0; index < from.size(); ++index)
    std::copy_n(place_of(self, from_frame, from[index]), std::min(from[index].bytes, to[index].bytes),
                place_of(self, to_frame, to[index]));
}

void call_driver(thread &self, const call_site &site) {
  const word frame = self.registers[frame_address];
  const auto argument = [&](std::size_t index) {
    word value = 0;
    const variable &passed = site.arguments.at(index);
    std::memcpy(&value, place_of(self, frame, passed), std::min(passed.bytes, sizeof value));
    return value;
  };
  if (site.callee->name == "__assertfail")
    throw fault(fault::kind::assertion, read_string(self, argument(1)) + ":" + std::to_string(argument(2)) +
                                            ": " + read_string(self, argument(3)) + ": Assertion `" +
                                            read_string(self, argument(0)) + "` failed.");
  const launch &request = self.grid->request;
  word value = 0;
  if (site.callee->name == "malloc") {
    value = request.allocate(argument(0));
  } else if (site.callee->name == "free") {
    request.free(argument(0));
    self.grid->recent_regions = {};
  } else {
    request.print(format_text(self, argument(0), argument(1)));
  }
  for (const variable &result : site.results)
    std::memcpy(place_of(self, frame, result), &value, std::min(result.bytes, sizeof value));
}

void call(thread &self, const instruction &step) {
  const call_site &site = *step.call;
  if (site.callee->code.empty())
    return call_driver(self, site);
  const auto is_callee = [&](const frame &active) { return active.call->call->callee == site.callee; };
  if (self.stack_bytes() + site.callee->stack_bytes > self.grid->request.stack_bytes &&
      std::ranges::any_of(self.storage.frames, is_callee))
    throw fault(fault::kind::illegal_address, "the stack overflows");
  const word caller_frame = self.registers[frame_address];
  self.enter(*site.callee);
  copy_variables(self, caller_frame, site.arguments, self.registers[frame_address], site.callee->parameters);
}

void leave(thread &self, const instruction & /*step*/) { self.state = thread::status::exited; }

void return_to_caller(thread &self, const instruction &step) {
  if (self.storage.frames.empty())
    return leave(self, step);
  const frame back = self.storage.frames.back();
  self.storage.frames.pop_back();
  const word callee_frame = self.registers[frame_address];
  self.registers = &self.storage.registers[back.first_register];
  copy_variables(self, callee_frame, self.inside->results, self.registers[frame_address],
                 back.call->call->results);
  self.inside = back.caller;
  self.allocated = back.allocated;
  self.next = back.call + 1;
}

void allocate(thread &self, const instruction &step) {
  const std::size_t end = self.frame_end(), start = align_up(end, self.read(step.operands[2]));
  const std::size_t bytes = self.read_32(step.operands[1]);
  self.allocated += start - end + bytes;
  if (self.stack_bytes() > self.grid->request.stack_bytes)
    throw fault(fault::kind::illegal_address, "the stack overflows");
  self.storage.stack.resize(std::max(self.storage.stack.size(), start + bytes + slack));
  std::fill_n(&self.storage.stack[start], bytes, std::byte{poison_byte});
  self.write(step.operands[0], first_address + start);
}

void branch(thread &self, const instruction &step) {
  self.next = &self.inside->code[step.operands[0].constant];
}

/// The table starts with a branch to its own end.
void branch_through_table(thread &self, const instruction &step) {
  const word table = step.operands[1].constant, entry = table + 1 + self.read_32(step.operands[0]);
  if (entry >= self.inside->code[table].operands[0].constant)
    throw fault(fault::kind::undefined, "the index is outside the table of labels");
  self.next = &self.inside->code[entry];
}

constexpr form control_forms[] = {
    {"bra", 1, branch},
    {"brx", 2, branch_through_table},
    {"call", 0, call},
    {"ret", 0, return_to_caller},
    {"exit", 0, leave},
    {"trap", 0, [](thread &, const instruction &) { throw fault(fault::kind::trap, "the kernel trapped"); }},
    {"stacksave", 1,
     [](thread &self, const instruction &step) {
       self.write(step.operands[0], top_of_stack - self.stack_bytes());
     }},
    {"alloca", 3, allocate},
    {"nanosleep", 1, [](thread &self, const instruction &) { self.state = thread::status::gave_way; }},
    {"griddepcontrol", 0,
     [](thread &self, const instruction &step) { self.precedes_previous_kernel &= step.mode != 0; }},
};

} // namespace

void decode_control(statement &text, instruction &decoded) {
  const form *known = find_form(control_forms, text.opcode);
  if (!known)
    return;
  if (text.opcode == "griddepcontrol")
    decoded.mode = text.require_one_of({".wait", ".launch_dependents"});
  text.ignore({".uni", ".idx", ".u32", ".u64"});
  text.give_operands(decoded, known->operands);
  decoded.run = known->run;
}

} // namespace ptx
