// What the user asked for: the command line, sorted into what is Falx's and what is the compiler's.
#pragma once

#include "common/installation.hpp"
#include "common/text.hpp"
#include "driver/request/targets.hpp"

#include <optional>
#include <string>
#include <vector>

namespace falx::tools {

enum class flow { compiler, library, nvcc };

/// Where the compiler stops.
enum class stage { preprocess, compile, link };

/// One argument for the compiler, with its value if it has one.
struct argument {
  enum class role {
    source,     ///< A C++ file.
    header,     ///< A C++ header to precompile.
    module,     ///< A C++ module that is parsed already, and whose kernels are still to be translated.
    foreign,    ///< A source file in another language.
    linked,     ///< An object or a library, by its path.
    output,     ///< `-o`
    macro,      ///< `-D` or `-U`
    search,     ///< A folder of headers.
    incidental, ///< A flag that cannot change how a header is parsed.
    language,   ///< Any other flag.
  };

  role kind;
  words spelling;
  std::string subject; ///< The file, the folder or the macro's name.

  bool is_input() const { return kind <= role::linked; }
};

/// How to read a source in CUDA that is to run over Falx.
struct cuda_dialect {
  unsigned architecture; ///< The value of `__CUDA_ARCH__`.
  bool relocatable, fast_math;
};

struct request {
  std::vector<argument> arguments; ///< In the user's order.
  stage last_stage = stage::link;
  std::optional<flow> named_flow;
  target_set targets; ///< Empty if the user named none.
  std::string compiler, cuda_path, rocm_path, keep, dump;
  std::string device_parse = "auto"; ///< Or `always`, or `never`.
  words disabled;
  std::optional<cuda_dialect> cuda;
  bool finds_cuda_headers = false; ///< Falx's own, as any source does that nvcc compiles.
  bool onemath = false;            ///< It asks for oneMKL.
  bool narrow_sub_groups = false;
  bool check = false, pedantic = false, report = false, strict = false, help = false, version = false;

  /// The subjects of the arguments of one kind.
  words subjects(argument::role kind) const;
  std::optional<std::string> output() const;
  bool has_cxx_input() const;
  bool has_cuda_input() const;
  bool links() const;
  /// Whether a flag for the compiler matches one of the `patterns`.
  bool has_flag(std::string_view patterns) const;
};

/// Whether the next word belongs to this flag of the compiler's.
bool takes_a_separate_value(const std::string &flag);

/// Throws `std::runtime_error` at a mistake in one of Falx's flags. The compiler judges the others.
request parse_request(const words &command_line);

} // namespace falx::tools
