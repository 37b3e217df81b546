#include "driver/commands/preprocess.hpp"

#include "common/process.hpp"
#include "common/response_file.hpp"

#include <iomanip>
#include <limits>
#include <sstream>

namespace falx::tools {

bool wants_line_markers(const request &asked, const toolchain &tools) {
  return tools.chosen_flow == flow::compiler && asked.has_flag("-E") && asked.has_cxx_input() &&
         !asked.has_flag("-P -dM -M -MM -###");
}

int preprocess(const words &command, const request &asked, const toolchain &tools) {
  if (const int status = run(shorten(command)))
    return status;
  std::ostringstream markers;
  for (const std::string &file : tools.translator_files())
    markers << "# " << std::hash<std::string>()(stamp_of(file)) % std::numeric_limits<int>::max() + 1 << ' '
            << std::quoted(file) << '\n';
  const std::string output = asked.output().value_or("-");
  if (output == "-")
    std::fputs(markers.str().c_str(), stdout);
  else if (fs::is_regular_file(output))
    append_to_file(output, markers.str());
  return 0;
}

} // namespace falx::tools
