#include "backends/spirv_common/tailoring.hpp"

#include "backends/spirv_common/image.hpp"

#include <falx/abi/targets/spirv.hpp>

#include <spirv/unified1/OpenCL.std.h>
#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <cstring>
#include <map>

namespace falx::runtime::spirv {
namespace {

using word = std::uint32_t;
using instruction = std::span<const word>;

word opcode_of(instruction words) { return words[0] & spv::OpCodeMask; }

class tailor {
public:
  tailor(std::span<const word> module, const tailoring &wanted)
      : wanted_(wanted), out_(module.begin(), module.begin() + header_words) {
    for (std::span rest = module.subspan(header_words); !rest.empty();
         rest = rest.subspan(all_.back().size()))
      all_.push_back(rest.first(rest[0] >> spv::WordCountShift));
  }

  std::vector<word> run() && {
    if (wanted_.imports_fma)
      plan_imports();
    if (wanted_.lanes != 0) {
      constexpr word version_1_1 = 0x10100;
      out_[version] = std::max(out_[version], version_1_1);
      add(spv::OpCapability, {spv::CapabilitySubgroupDispatch});
    }
    const auto first_function = std::ranges::find(all_, spv::OpFunction, opcode_of);
    std::for_each(all_.begin(), first_function, [&](instruction each) { copy_declaration(each); });
    declare_imports();
    std::for_each(first_function, all_.end(), [&](instruction each) { copy_code(each); });
    return std::move(out_);
  }

private:
  static constexpr std::size_t version = 1, id_bound = 3; ///< In the header.

  struct imported_fma {
    word bits, function, signature = 0;
  };

  word new_id() { return out_[id_bound]++; }

  void add(spv::Op opcode, std::initializer_list<word> operands) {
    out_.push_back((operands.size() + 1) << spv::WordCountShift | opcode);
    out_.insert(out_.end(), operands);
  }

  void plan_imports() {
    for (const instruction each : all_)
      if (opcode_of(each) == spv::OpTypeFloat && each[2] != 16)
        fma_by_type_[each[1]] = {each[2], new_id()};
      else if (opcode_of(each) == spv::OpTypeFunction && each.size() == 6 && fma_by_type_.contains(each[2]) &&
               std::ranges::count(each.subspan(2), each[2]) == 4) // A type may be declared only once.
        fma_by_type_[each[2]].signature = each[1];
  }

  void name_imports() {
    for (const auto &[type, fma] : fma_by_type_) {
      word name[3];
      std::memcpy(name, fma.bits == 32 ? "llvm.fma.f32" : "llvm.fma.f64", sizeof name);
      add(spv::OpDecorate, {fma.function, spv::DecorationLinkageAttributes, name[0], name[1], name[2], 0,
                            spv::LinkageTypeImport});
    }
  }

  void declare_imports() {
    for (auto &[type, fma] : fma_by_type_)
      if (fma.signature == 0)
        add(spv::OpTypeFunction, {fma.signature = new_id(), type, type, type, type});
    for (const auto &[type, fma] : fma_by_type_) {
      add(spv::OpFunction, {type, fma.function, spv::FunctionControlConstMask, fma.signature});
      for (int operand = 0; operand < 3; ++operand)
        add(spv::OpFunctionParameter, {type, new_id()});
      add(spv::OpFunctionEnd, {});
    }
  }

  void copy_declaration(instruction each) {
    const word opcode = opcode_of(each);
    if (opcode == spv::OpSpecConstant && wanted_.exchanges_in_memory)
      return add(spv::OpSpecConstant, {each[1], each[2], abi::spirv::exchange_length});
    if (opcode == spv::OpTypeVector && each[3] == abi::local_memory_alignment / 8 &&
        wanted_.aligns_local_memory)
      return add(spv::OpTypeVector, {each[1], each[2], 2});
    out_.insert(out_.end(), each.begin(), each.end());
    if (opcode == spv::OpEntryPoint && wanted_.lanes != 0)
      add(spv::OpExecutionMode, {each[2], spv::ExecutionModeSubgroupSize, wanted_.lanes});
    else if (opcode == spv::OpSource) // The decorations follow it.
      name_imports();
  }

  void copy_code(instruction each) {
    if (opcode_of(each) == spv::OpExtInst && each[4] == OpenCLLIB::Fma && fma_by_type_.contains(each[1]))
      add(spv::OpFunctionCall, {each[1], each[2], fma_by_type_[each[1]].function, each[5], each[6], each[7]});
    else
      out_.insert(out_.end(), each.begin(), each.end());
  }

  const tailoring wanted_;
  std::vector<instruction> all_;
  std::vector<word> out_;
  std::map<word, imported_fma> fma_by_type_;
};

} // namespace

std::vector<std::uint32_t> tailored(const abi::variant &code, const tailoring &wanted) {
  return tailor({static_cast<const word *>(code.code), code.code_size / sizeof(word)}, wanted).run();
}

} // namespace falx::runtime::spirv
