#include "driver/precompiled/preamble.hpp"

#include "common/files.hpp"

namespace falx::tools {
namespace {

constexpr std::string_view standard_headers =
    "algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv chrono cinttypes "
    "climits cmath complex concepts condition_variable csignal cstdarg cstddef cstdint cstdio cstdlib "
    "cstring "
    "ctime deque exception filesystem format fstream functional future initializer_list iomanip ios iosfwd "
    "iostream istream iterator limits list locale map memory mutex new numbers numeric optional ostream "
    "queue "
    "random ranges ratio regex set span sstream stack stdexcept string string_view system_error thread tuple "
    "type_traits typeinfo unordered_map unordered_set utility valarray variant vector "
    "assert.h ctype.h errno.h fcntl.h float.h getopt.h inttypes.h limits.h math.h stdarg.h stdbool.h "
    "stddef.h stdint.h stdio.h stdlib.h string.h sys/stat.h sys/time.h sys/types.h time.h unistd.h";

enum class verdict { harmless, reached_sycl, unknown };

/// Takes the next line off `text`, without its comments. Gives nothing for a line that only a real
/// preprocessor can be trusted with.
std::optional<std::string> take_line(std::string_view &text) {
  std::string line;
  while (!text.empty() && text[0] != '\n') {
    std::size_t length = 1;
    if (text.starts_with("//"))
      length = std::min(text.find('\n'), text.size());
    else if (text.starts_with("/*"))
      length = std::min(text.find("*/", 2), text.size() - 2) + 2;
    const std::string_view piece = text.substr(0, length);
    const bool spliced = piece.ends_with('\\') || piece.ends_with("\\\r") || piece.find("*\\") != piece.npos;
    const bool in_literal = std::ranges::count(line, '"') % 2 != 0 || line.find('\'') != line.npos;
    if (spliced || (length > 1 && in_literal))
      return std::nullopt;
    line += length > 1 ? ' ' : text[0];
    text.remove_prefix(length);
  }
  text.remove_prefix(std::min<std::size_t>(1, text.size()));
  return line;
}

class reader {
public:
  preamble found;

  verdict read(const fs::path &file, int depth) {
    constexpr int deepest = 8;
    std::error_code missing;
    // Reading a pipe would take the source away from the compiler.
    const auto contents =
        depth < deepest && fs::is_regular_file(file, missing) ? read_file(file) : std::nullopt;
    if (!contents)
      return verdict::unknown;
    std::string_view text = *contents;
    text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    while (!text.empty()) {
      const auto line = take_line(text);
      const verdict result = line ? judge(*line, file.parent_path(), depth) : verdict::unknown;
      if (result != verdict::harmless)
        return result;
    }
    return verdict::harmless;
  }

private:
  verdict judge(std::string line, const fs::path &folder, int depth) {
    if (const std::size_t name = line.find_first_of("<\""); name != line.npos) // As in #include<vector>.
      line.insert(name, " ");
    const std::size_t start = line.find_first_not_of(" \t\r\f");
    if (start == line.npos)
      return verdict::harmless;
    const words parts = split(line.substr(start + 1), " \t\r(");
    if (line[start] != '#' || parts.size() < 2)
      return verdict::unknown;
    const std::string &directive = parts[0], &operand = parts[1];
    if (directive == "include" && parts.size() == 2 && operand.size() > 2)
      return include(operand, folder, depth);
    if (directive == "pragma" && operand == "once")
      return verdict::harmless;
    // The lines under an #ifndef count only if nothing has defined its macro.
    if (directive == "ifndef" && std::ranges::count(found.macros, operand) == 0) {
      found.guards.push_back(operand);
      return verdict::harmless;
    }
    if (directive == "define") {
      found.macros.push_back(operand);
      return verdict::harmless;
    }
    return verdict::unknown;
  }

  verdict include(const std::string &operand, const fs::path &folder, int depth) {
    const std::string name = operand.substr(1, operand.size() - 2);
    if (std::error_code missing; operand[0] == '"' && fs::exists(folder / name, missing))
      return read(folder / name, depth + 1);
    if (operand[0] != '<' && operand[0] != '"')
      return verdict::unknown;
    if (!matches(name, standard_headers) && !matches(name, "sycl/sycl.hpp CL/sycl.hpp"))
      return verdict::unknown;
    found.standard_headers.push_back(name);
    return name.ends_with("/sycl.hpp") ? verdict::reached_sycl : verdict::harmless;
  }
};

} // namespace

std::optional<preamble> read_preamble(const fs::path &source) {
  reader scan;
  return scan.read(source, 0) == verdict::reached_sycl ? std::optional(scan.found) : std::nullopt;
}

} // namespace falx::tools
