#include "migrate/rules/layer.hpp"

#include "common/process.hpp"

#include <llvm/ADT/StringExtras.h>

#include <sstream>

namespace falx::migrate {
namespace {

struct shelf {
  std::string_view names, parts;
  bool needs_api = false;
};

/// A name belongs to the first part that mentions it, so each part comes before those that include it.
constexpr shelf shelves[] = {
    {"cooperative_groups::*", "groups names/groups.hpp"},
    {"nvcuda::*", "names/matrices.hpp"},
    {"cub::*", "cub"},
    {"cub::* CubDebugExit", "names/cub.hpp", true},
    {"thrust::*", "thrust/functional.hpp"},
    {"cuda::*", "names/synchronisation.hpp names/pipelines.hpp thrust/functional.hpp"},
    {"thrust::* cuda::* THRUST_*", "thrust/all.hpp", true},
    {"tex* surf*", "names/textures.hpp", true},
    {"curand* skipahead*", "names/random.hpp"},
    {"CUDART_*", "include/math_constants.h"},
    {"nvtx*", "include/nvToolsExt.h"},
    {"cuC* cuFloatComplex cuDoubleComplex make_cu*", "include/cuComplex.h"},
    {"cuda* make_cuda* CUstream_st CUevent_st", "api/hints.hpp api/typed.hpp api/graphs.hpp api/textures.hpp",
     true},
    {"cublas* CUBLAS_* CUDA_R_* CUDA_C_* cudaDataType* CUDA_EMULATION_* cudaEmulation*", "api/blas.hpp",
     true},
    {"*", "names/integers.hpp names/reals.hpp names/memory.hpp names/warps.hpp names/halves.hpp"},
};

/// The project's copy of the layer is its own, so it leaves Falx's namespace.
std::string in_own_namespace(std::string line) {
  constexpr std::string_view outer = "falx::";
  for (std::size_t at = 0; (at = line.find("falx::cu", at)) != line.npos;)
    line.erase(at, outer.size());
  return line;
}

/// Macros form many of the names, so the preprocessor must read the part first.
std::string expanded(const std::string &text) {
  std::string own;
  for (const std::string &line : tools::split(text, "\n"))
    own += line.starts_with("#include") ? "" : line + '\n';
  const tools::scratch_path folder = tools::temporary_folder();
  tools::write_file(folder.path() / "part.cpp", own);
  return tools::capture({tools::find_clang().value_or("clang++"), "-E", "-dD", "-P", "-undef",
                         "-DSYCL_IMPLEMENTATION_FALX", folder.path() / "part.cpp"})
      .output;
}

} // namespace

std::optional<layer::source> layer::source_of(const std::string &name) {
  const tools::words scopes = tools::split(name, ":");
  for (const shelf &each : shelves)
    if (tools::matches(name, each.names) && (each.names != "*" || scopes.size() == 1))
      for (const std::string &part : tools::split(each.parts, " "))
        if (mentions(part, scopes.back()))
          return source{part, each.needs_api};
  return std::nullopt;
}

bool layer::mentions(const std::string &part, const std::string &word) {
  const auto [entry, is_new] = words_.try_emplace(part);
  if (is_new) {
    std::string text = expanded(assembler(*this).text_of(part));
    std::ranges::replace_if(text, [](char letter) { return !llvm::isAlnum(letter) && letter != '_'; }, ' ');
    std::ranges::move(tools::split(text, " "), std::inserter(entry->second, entry->second.end()));
  }
  return entry->second.contains(word);
}

std::string layer::assembler::text_of(const std::string &part) {
  const fs::path root = home_.headers() / "falx/cuda";
  for (const char *room : {"common", "device", "host"})
    if (const fs::path file = root / room / (part + ".hpp"); fs::exists(file))
      return text_of_file(file);
  return text_of_file((part.starts_with("runtime/") ? home_.migration_files() : root) / part);
}

std::string layer::assembler::text_of_file(const fs::path &file) {
  if (!added_.insert(file.lexically_normal()).second)
    return "";
  const std::optional<std::string> content = tools::read_file(file);
  if (!content)
    throw std::runtime_error("cannot read " + file.string() + "; install Falx again");
  std::string before, body;
  std::istringstream lines(*content);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("#include \""))
      before += text_of_file(file.parent_path() / tools::split(line, "\"")[1]);
    else if (line.starts_with("#include <falx/cuda/"))
      before += text_of_file(home_.headers() / tools::split(line, "<>")[1]);
    else if (!tools::matches(line, "#pragma*") && !line.starts_with("// NOLINT") &&
             !line.starts_with("// clang-format") &&
             !(line.empty() && (body.empty() || body.ends_with("\n\n"))))
      body += in_own_namespace(line) + '\n';
  }
  return before + '\n' + body;
}

} // namespace falx::migrate
