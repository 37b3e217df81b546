// Inline PTX. A common instruction becomes a call of the layer's function for it.
//
//   asm("bfe.u32 %0, %1, 4, 8;" : "=r"(y) : "r"(x))   ->   cu::ptx::instruction_set::bfe_u32(y, x, 4, 8)
//
// Any other stays PTX, in `FALX_PTX`, and stops the kernel on a device that is not NVIDIA's.
#include "common/text.hpp"
#include "compiler/kernel/ptx_call.hpp"
#include "migrate/rewrite/passes.hpp"
#include "migrate/rules/layer.hpp"

namespace falx::migrate {
namespace {

constexpr const char *ptx_part = "names/ptx.hpp";

/// False unless the layer has the instruction. `inside` is what stands in the statement's parentheses.
bool call_layer(file_job &job, index keyword, span inside, const std::string &text) {
  source &code = job.code;
  tools::words operands, arguments;
  for (index i = inside.first; i < inside.end; ++i)
    if (const index first = i + 1; code.is(i, "("))
      operands.push_back(code.text({first, i = code.partner(i).value_or(i)}));
  const auto call = compiler::read_ptx_call(text, operands.size());
  if (!call || !job.wanted.parts_of.mentions(ptx_part, call->function))
    return false;
  const std::string set = "cu::ptx::instruction_set::";
  for (const compiler::ptx_call::argument &each : call->arguments) {
    if (each.is_register && !job.wanted.parts_of.mentions(ptx_part, tools::split(each.text, "(")[0]))
      return false;
    arguments.push_back(each.operand ? operands[*each.operand] : (each.is_register ? set : "") + each.text);
  }
  code.replace({keyword, inside.end + 1}, set + call->function + "(" + tools::join(arguments, ", ") + ")");
  job.use(ptx_part);
  return job.wanted.warps = true;
}

} // namespace

void rewrite_assembly(file_job &job) {
  source &code = job.code;
  for (const auto &[at, texts] : job.known.assembly) {
    const index keyword = code.find(at), open = keyword + 1 + code.is(keyword + 1, "volatile __volatile__");
    const std::optional<index> close = code.is(open, "(") ? code.partner(open) : std::nullopt;
    if (!close || code.has_directive({open, *close})) {
      job.flag(keyword, "inline PTX that macros divide", "write it in C++, or with Falx's FALX_PTX");
    } else if (texts.size() != 1 || !call_layer(job, keyword, {open + 1, *close}, *texts.begin())) {
      code.replace({keyword, open}, "FALX_PTX");
      job.remark(keyword, "inline PTX",
                 "it stays, and needs Falx and an NVIDIA GPU; write it in C++ for other devices");
      job.use("base");
    }
  }
}

} // namespace falx::migrate
