#include "migrate/project/support_header.hpp"

#include "common/text.hpp"
#include "migrate/rewrite/pattern.hpp"
#include "migrate/rules/layer.hpp"
#include "migrate/rules/rule.hpp"

namespace falx::migrate {
namespace {

constexpr std::string_view opening =
    R"(// What this project's CUDA needed and SYCL 2020 does not have, written by falx-migrate.
// It is yours to change, and works with any implementation that has the oneAPI extensions that it names.
#pragma once
)";

/// One overload for each number of arguments that the pattern takes.
std::string forwarder(const std::string &name, const rule &applied) {
  const bool renames = applied.what == rule::action::rename;
  const pattern call(renames ? applied.sycl + "(more...)" : applied.sycl);
  std::string text;
  for (std::size_t count = call.fewest_arguments(); count <= call.most_arguments(); ++count) {
    tools::words types, parameters;
    std::vector<argument_text> arguments;
    for (std::size_t i = 0; i < count; ++i) {
      types.push_back("class A" + std::to_string(i));
      parameters.push_back("A" + std::to_string(i) + " a" + std::to_string(i));
      arguments.push_back({"a" + std::to_string(i), true});
    }
    if (count == call.most_arguments()) {
      types.emplace_back("class... More");
      parameters.emplace_back(renames ? "More... more" : "More...");
    }
    const std::string body = call.apply(arguments);
    text += "template <" + tools::join(types, ", ") + "> auto " + name + "(" + tools::join(parameters, ", ") +
            ") {\n  return " + (applied.traits & throws ? "CU_TRY(" + body + ")" : body) + ";\n}\n";
  }
  return text;
}

std::string error_codes(const needs &wanted, const knowledge &known) {
  std::string text;
  for (const std::string &name : wanted.error_codes)
    text += "inline constexpr status " + name_of_error(name) + "{" +
            std::to_string(known.error_codes.at(name)) + "};\n";
  return text.empty()
             ? ""
             : "\n// The project names these codes, which no call here returns.\n\nnamespace cu {\n" + text +
                   "} // namespace cu\n";
}

std::string kept_names(const needs &wanted) {
  std::set<std::string> names = wanted.forwarded;
  names.insert(wanted.pasted.begin(), wanted.pasted.end());
  std::string text;
  for (const std::string &name : names) {
    const rule &applied = *wanted.table().find(name);
    const bool is_function =
        wanted.forwarded.contains(name) || applied.what == rule::action::rewrite || applied.traits & throws;
    text += is_function ? forwarder(name, applied) : "#define " + name + " " + applied.sycl + "\n";
  }
  return text.empty() ? ""
                      : "\n// CUDA's names that the project overloads, or that its macros form.\n\n" + text;
}

} // namespace

support_files write_support(const needs &wanted, const knowledge &known, unsigned architecture,
                            const fs::path &header) {
  std::string text(opening);
  text += "\n// The code takes the branches that it took for this GPU and this CUDA.\n";
  text += "#define CU_ARCH " + std::to_string(10 * architecture) + "\n";
  text += "#define CU_VERSION " + std::to_string(known.toolkit_version) + "\n";
  const bool has_api = wanted.runtime == runtime_kind::api, has_blas = wanted.parts.contains("api/blas.hpp");
  if (wanted.runtime != runtime_kind::sycl)
    text += has_api ? "#define CU_RUNTIME_API\n" : "#define CU_NVIDIA_LIBRARIES\n";
  if (wanted.device_pass)
    text += "#ifdef __SYCL_DEVICE_ONLY__\n#define CU_DEVICE_ARCH CU_ARCH\n#endif\n";
  if (known.dynamic_alignment > 16)
    text += "#define CU_DYNAMIC_ALIGNMENT " + std::to_string(known.dynamic_alignment) + "\n";

  layer::assembler parts(wanted.parts_of);
  const auto add = [&](std::string &to, const auto &names) {
    for (const std::string &name : names)
      to += parts.text_of(name);
  };
  if (has_api) {
    add(text,
        tools::split("vectors api/devices.hpp api/memory.hpp" + std::string(has_blas ? " api/blas.hpp" : ""),
                     " "));
    text += "\n#ifdef __cplusplus // C can call what is above.\n";
  }
  add(text,
      tools::split(
          has_api ? "meaning base runtime/streams.hpp kernels api/hints.hpp api/typed.hpp api/textures.hpp"
                  : "meaning base",
          " "));
  add(text, wanted.parts);
  support_files files = {text + error_codes(wanted, known) + kept_names(wanted), ""};
  if (!has_api)
    return files;
  files.header += "\n#endif\n";
  files.source =
      "// CUDA's runtime API over SYCL, written by falx-migrate.\n#include \"" + header.string() + "\"\n";
  for (const std::string &name :
       tools::split("allocations arrays copies devices errors graphs kernels streams", " "))
    files.source += parts.text_of("runtime/" + name + ".cpp");
  if (has_blas)
    files.source += parts.text_of("runtime/blas.cpp");
  return files;
}

} // namespace falx::migrate
