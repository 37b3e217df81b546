// Reads a code object as ROCm's loader does.
#include "host_code.hpp"

#include <llvm/BinaryFormat/MsgPackDocument.h>

#include <cstring>

#include <elf.h>

namespace amdgpu {
namespace {

/// An image need not be aligned.
template <class T> T read_at(const char *bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

std::string_view find_section(const char *image, std::string_view name) {
  const auto header = read_at<Elf64_Ehdr>(image);
  if (header.e_machine != EM_AMDGPU || header.e_type != ET_DYN)
    fault("the image is no linked code object");
  const auto section = [&](std::size_t index) {
    return read_at<Elf64_Shdr>(image + header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  for (std::size_t index = 0; index < header.e_shnum; ++index)
    if (image + section(header.e_shstrndx).sh_offset + section(index).sh_name == name)
      return {image + section(index).sh_offset, section(index).sh_size};
  fault("the code object lacks " + std::string(name) +
        "; compile with -Xclang -mllvm -Xclang -falx-hip-bitcode");
}

kernel read_kernel(llvm::msgpack::MapDocNode &facts) {
  const auto number = [&](const char *key) { return static_cast<std::uint32_t>(facts[key].getUInt()); };
  kernel made{};
  made.name = facts[".name"].getString();
  made.parameter_bytes = number(".kernarg_segment_size");
  made.wave_size = number(".wavefront_size");
  made.max_threads = number(".max_flat_workgroup_size");
  made.static_shared_bytes = number(".group_segment_fixed_size");
  made.stack_bytes = number(".private_segment_fixed_size");
  for (llvm::msgpack::DocNode &node : facts[".args"].getArray()) {
    llvm::msgpack::MapDocNode &argument = node.getMap();
    const llvm::StringRef kind = argument[".value_kind"].getString();
    if (kind.starts_with("hidden_"))
      made.hidden_parameters[kind.str()] = argument[".offset"].getUInt();
    else
      made.parameters.push_back(
          {argument[".offset"].getUInt(), argument[".size"].getUInt(), kind == "global_buffer"});
  }
  return made;
}

} // namespace

code_object read_code_object(const void *image) {
  const std::string_view note = find_section(static_cast<const char *>(image), ".note");
  const auto header = read_at<Elf64_Nhdr>(&note.front());
  llvm::msgpack::Document metadata;
  if (!metadata.readFromBlob(note.substr(sizeof header + (header.n_namesz + 3) / 4 * 4, header.n_descsz),
                             false))
    fault("the code object's metadata cannot be read");

  llvm::msgpack::MapDocNode &root = metadata.getRoot().getMap();
  code_object made{root["amdhsa.target"].getString().rsplit("--").second.str(), {}};
  const auto bitcode =
      std::make_shared<std::string>(find_section(static_cast<const char *>(image), ".llvmbc"));
  for (llvm::msgpack::DocNode &facts : root["amdhsa.kernels"].getArray())
    made.kernels.emplace_back(read_kernel(facts.getMap())).bitcode = bitcode;
  return made;
}

} // namespace amdgpu
