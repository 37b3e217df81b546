#include "migrate/project/commands.hpp"

#include "common/files.hpp"
#include "common/response_file.hpp"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace falx::migrate {
namespace {

using tools::matches;
using tools::words;

struct option {
  std::string_view spellings;
  std::string_view as_clang; ///< Empty if it is dropped.
  bool is_path = false;
};

/// Those with a value: the next word, or what follows `=` or a flag of one letter.
constexpr option options[] = {
    {"-I --include-path", "-I", true},
    {"-isystem --system-include", "-isystem", true},
    {"-iquote", "-iquote", true},
    {"-include --pre-include", "-include", true},
    {"-L --library-path", "-L", true},
    {"-D --define-macro", "-D"},
    {"-U --undefine-macro", "-U"},
    {"-std --std", "-std"},
    {"-x --x", "-x"},
    {"-Xcompiler --compiler-options", "-Xcompiler"},
    {"-optf --options-file", "-optf", true},
    {"-o --output-file -MF -MT -MQ -ccbin --compiler-bindir -Xptxas --ptxas-options -Xlinker "
     "--linker-options -Xcudafe",
     ""},
};

constexpr std::string_view kept_flags =
    "-fopenmp -fpermissive -funsigned-char -march=* -mavx* -msse* -mfma -mf16c";

/// These go, or come back with the headers that need them.
constexpr std::string_view toolkit_libraries =
    "-lcuda -lcudart* -lcudadevrt -lculibos -lcublas* -lcudnn* -lcufft* -lcurand* -lcusolver* -lcusparse* "
    "-lcupti* -lnvToolsExt -lnvtx* -lnvrtc* -lnvJitLink* -lnvidia-ml -lgomp -lomp";

bool is_library(const std::string &word) {
  return word.starts_with("-l") && !matches(word, toolkit_libraries) &&
         !matches(word, "-l -lineinfo -link -lib -ldir -lto");
}

class command_reader {
public:
  command_reader(const fs::path &directory, bool is_nvcc) : directory_(directory), is_nvcc_(is_nvcc) {}

  void read(const words &arguments) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const std::string &word = arguments[i];
      if (read_option(arguments, i))
        continue;
      if (word.starts_with('@'))
        read_file(word.substr(1));
      else if (matches(word, kept_flags) || is_library(word))
        flags_.push_back(word);
      else if (!word.starts_with('-') &&
               matches(fs::path(word).extension().string(), ".cu .cpp .cc .cxx .C .c"))
        sources_.push_back(fs::weakly_canonical(directory_ / word));
    }
  }

  const words &flags() const { return flags_; }

  std::vector<unit> units() const {
    std::vector<unit> all;
    all.reserve(sources_.size());
    for (const fs::path &file : sources_)
      all.push_back({file, directory_, flags_, all_cuda_ || file.extension() == ".cu"});
    return all;
  }

private:
  void read_file(const fs::path &file) {
    read(tools::split_quoted(tools::read_file(directory_ / file).value_or("")));
  }

  bool read_option(const words &arguments, std::size_t &i) {
    for (const option &each : options)
      for (const std::string &spelling : tools::split(each.spellings, " ")) {
        std::optional<std::string> value = tools::after(spelling + '=', arguments[i]);
        if (arguments[i] == spelling && i + 1 < arguments.size())
          value = arguments[++i];
        else if (!value && matches(spelling, "-I -L -D -U -isystem -iquote"))
          value = tools::after(spelling, arguments[i]);
        if (!value)
          continue;
        // nvcc takes a list wherever it takes a value.
        for (const std::string &part : is_nvcc_ && value->find_first_of("\"(") == value->npos
                                           ? tools::split(*value, ",")
                                           : words{*value})
          take(each, part);
        return true;
      }
    return false;
  }

  void take(const option &given, const std::string &value) {
    if (given.as_clang == "-x")
      all_cuda_ = matches(value, "cu cuda");
    else if (given.as_clang == "-Xcompiler")
      read(tools::split_quoted(value));
    else if (given.as_clang == "-optf")
      read_file(value);
    else if (given.as_clang == "-std" && matches(value, "c++2* gnu++2*")) // SYCL needs C++17 in any case.
      flags_.push_back("-std=" + value);
    else if (given.as_clang == "-L")
      take_library_folder(fs::weakly_canonical(directory_ / value));
    else if (given.is_path && fs::exists(directory_ / value))
      tools::append(flags_, {std::string(given.as_clang), fs::weakly_canonical(directory_ / value)});
    else if (matches(given.as_clang, "-D -U -include"))
      tools::append(flags_, {std::string(given.as_clang), value});
  }

  void take_library_folder(const fs::path &folder) {
    if (fs::is_directory(folder) && !fs::exists(folder / "libcudadevrt.a"))
      flags_.push_back("-L" + folder.string());
  }

  const fs::path directory_;
  const bool is_nvcc_;
  bool all_cuda_ = false;
  words flags_;
  std::vector<fs::path> sources_;
};

words command_of(const llvm::json::Object &entry) {
  words command;
  if (const llvm::json::Array *arguments = entry.getArray("arguments"))
    for (const llvm::json::Value &word : *arguments)
      command.emplace_back(word.getAsString().value_or(""));
  return command.empty() ? tools::split_quoted(entry.getString("command").value_or("").str()) : command;
}

} // namespace

std::vector<unit> units_of_command(const words &command, const fs::path &directory) {
  if (command.empty())
    return {};
  command_reader reader(directory, fs::path(command[0]).filename() == "nvcc");
  reader.read({command.begin() + 1, command.end()});
  return reader.units();
}

words link_flags_of_command(const words &command, const fs::path &directory) {
  words flags = flags_for_clang(command, directory);
  std::erase_if(flags, [](const std::string &flag) { return !matches(flag, "-l* -L*"); });
  return flags;
}

words flags_for_clang(const words &flags, const fs::path &directory) {
  command_reader reader(directory, false);
  reader.read(flags);
  return reader.flags();
}

std::vector<unit> read_database(const fs::path &folder) {
  const fs::path file = folder / "compile_commands.json";
  const std::optional<std::string> text = tools::read_file(file);
  if (!text)
    throw std::runtime_error("cannot read " + file.string() +
                             "; make it with falx-migrate --intercept, or with "
                             "CMake's -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  llvm::Expected<llvm::json::Value> database = llvm::json::parse(*text);
  if (!database || !database->getAsArray())
    throw std::runtime_error(file.string() + " is not a list of commands: " +
                             (database ? "it is no JSON array" : toString(database.takeError())));
  std::vector<unit> all;
  for (const llvm::json::Value &value : *database->getAsArray())
    if (const llvm::json::Object *entry = value.getAsObject())
      for (unit &each :
           units_of_command(command_of(*entry), folder / entry->getString("directory").value_or("").str()))
        all.push_back(std::move(each));
  return all;
}

void write_database(const fs::path &file, const std::vector<unit> &units) {
  llvm::json::Array database;
  for (const unit &each : units) {
    words command = {each.is_c() ? "clang" : "clang++"};
    if (each.is_cuda)
      tools::append(command, {"-x", "cuda"});
    tools::append(command, each.flags);
    tools::append(command, {"-c", each.file});
    database.push_back(llvm::json::Object{{"directory", each.directory.string()},
                                          {"file", each.file.string()},
                                          {"arguments", llvm::json::Array(command)}});
  }
  tools::write_file(file, llvm::formatv("{0:2}\n", llvm::json::Value(std::move(database))).str());
}

} // namespace falx::migrate
