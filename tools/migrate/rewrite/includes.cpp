// `#include` lines: CUDA's go, the project's follow their files' new names, and the support header's is
// added.
#include "common/text.hpp"
#include "migrate/rewrite/passes.hpp"
#include "migrate/rewrite/tree.hpp"

namespace falx::migrate {
namespace {

/// Those for which the support header stands. Any other of CUDA's stays, with the names that were refused.
constexpr std::string_view replaced_headers =
    "cuda.h cuda_runtime.h cuda_runtime_api.h cuda_device_runtime_api.h cuda_fp16.h cuda_bf16.h "
    "cuda_fp16.hpp curand_kernel.h "
    "cuda_profiler_api.h cooperative_groups* cub/* cuda/* device_* driver_* vector_types.h "
    "vector_functions.h "
    "builtin_types.h math_constants.h math_functions.h host_defines.h crt/* sm_* thrust/* mma.h "
    "cuda_pipeline* "
    "channel_descriptor.h "
    "texture_* surface_* cuda_texture_types.h cuda_surface_types.h";
/// These stay only where NVIDIA's libraries do.
constexpr std::string_view library_headers = "cublas* curand* cuComplex.h library_types.h nvToolsExt* nvtx*";

void rewrite_include(file_job &job, span directive, const tree &files) {
  source &code = job.code;
  const span operand = {directive.first + 2, directive.end};
  const std::string quoted = code.spelling(operand);
  if (quoted.size() < 3 || (quoted[0] != '"' && quoted[0] != '<'))
    return;
  const fs::path name = quoted.substr(1, quoted.size() - 2);
  const auto found = job.known.includes.find(code[directive.first].at);
  const bool is_known = found != job.known.includes.end();
  const fs::path header = is_known ? found->second : fs::weakly_canonical(job.path.parent_path() / name);

  const bool is_cudas = job.known.cuda_includes.contains(code[directive.first].at) ||
                        (!is_known && !fs::exists(header) && name.string().starts_with("cu"));
  if (is_cudas &&
      (tools::matches(name.string(), replaced_headers) ||
       (job.wanted.runtime != runtime_kind::nvidia && tools::matches(name.string(), library_headers)))) {
    code.remove(directive);
    job.needs_support = true;
  } else if (files.holds(header)) {
    if (const fs::path renamed = files.new_name(header).filename();
        renamed != header.filename() && name.filename() == header.filename())
      code.replace(operand, quoted.front() + (name.parent_path() / renamed).string() + quoted.back());
  } else if (is_known) {
    if (name.is_relative() && fs::exists(job.path.parent_path() / name))
      job.wanted.outside_folders.insert(job.path.parent_path());
    if (const auto outside = job.project.files.find(header);
        outside != job.project.files.end() && outside->second.uses_cuda())
      job.flag(directive.first, header.string(),
               "it uses CUDA, and is outside the input root; give a root that holds it");
  }
}

/// After an include guard, and after macros such as `_GNU_SOURCE` that the C library must see.
index place_for_support(const source &code) {
  index next = 0;
  if (code.spelling({0, std::min(3, code.size())}) == "#pragma once")
    next = 3;
  else if (code.directive_of(0) == "ifndef" && code.directive_of(3) == "define" &&
           code.is(5, code[2].spelling) && code.directive_of(code.size() - 1) == "endif" &&
           code.directive_at(3).size() == 3)
    next = 6;
  while (code.directive_of(next) == "define" && code[next + 2].spelling.starts_with('_') &&
         code[next + 2].spelling.ends_with("_SOURCE"))
    next = code.directive_at(next).end;
  return next;
}

} // namespace

void rewrite_includes(file_job &job, const tree &files) {
  for (index i = 0; i < job.code.size(); ++i)
    if (job.code[i].directive == i && job.code.directive_of(i) == "include")
      rewrite_include(job, job.code.directive_at(i), files);
}

void include_support(file_job &job, const std::string &header) {
  const std::string &newline = job.code.newline();
  std::string line;
  for (const std::string &marker : job.markers)
    line.append("#define ").append(marker).append(" 1").append(newline);
  line += "#include \"" + header + '"' + newline;
  const index next = place_for_support(job.code);
  std::string &gap = job.code.at(next).gap;
  if (job.code[next].directive == next) {
    gap += line;
    return;
  }
  // A comment that touches the code belongs to it.
  const std::size_t blank_line = gap.rfind(newline + newline);
  const bool in_comment = blank_line != gap.npos && gap.find("*/", blank_line) < gap.find("/*", blank_line);
  const std::size_t start = next > 0 ? gap.find('\n') + 1 : gap.starts_with("\xef\xbb\xbf") ? 3 : 0;
  gap.insert(blank_line == gap.npos || in_comment ? start : blank_line + 2 * newline.size(), line + newline);
}

} // namespace falx::migrate
