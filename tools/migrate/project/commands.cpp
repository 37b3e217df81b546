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
    {"-o --output-file", "-o"},
    {"-l --library", "-l"},
    {"-fmad --fmad", "-fmad"},
    {"-arch --gpu-architecture -gencode --generate-code --offload-arch --cuda-gpu-arch", "-arch"},
    {"-MF -MT -MQ -ccbin --compiler-bindir -Xptxas --ptxas-options -Xlinker "
     "--linker-options -Xcudafe",
     ""},
};

constexpr std::string_view kept_flags = "-fopenmp -fpermissive -funsigned-char -fwrapv -ffp-contract=off "
                                        "-march=* -mavx* -msse* -mfma -mf16c";

/// These go, or come back with the headers that need them.
constexpr std::string_view toolkit_libraries =
    "-lcuda -lcudart* -lcudadevrt -lculibos -lcublas* -lcudnn* -lcufft* -lcurand* -lcusolver* -lcusparse* "
    "-lcupti* -lnvToolsExt -lnvtx* -lnvrtc* -lnvJitLink* -lnvidia-ml";

bool is_library(const std::string &word) {
  return word.starts_with("-l") && !matches(word, toolkit_libraries) &&
         !matches(word, "-l -lineinfo -link -lib -ldir -lto");
}

using product = build_step::product;

/// The flags that make a compiler stop before it has a program.
constexpr std::pair<std::string_view, product> stages[] = {
    {"-c --compile -dc --device-c -dw --device-w", product::objects},
    {"-lib --lib", product::static_library},
    {"-shared --shared", product::shared_library},
    {"-dlink --device-link -E -M -MM -S -ptx --ptx -cubin --cubin -fatbin --fatbin --version",
     product::nothing},
};

bool is_binary(const fs::path &file) {
  const std::string name = file.filename();
  return matches(file.extension().string(), ".o .obj .a .so") || name.find(".so.") != name.npos;
}

bool is_toolkit_library(const fs::path &file) {
  const std::string name = file.filename();
  return name.starts_with("lib") && file.extension() != ".o" &&
         matches("-l" + name.substr(3, name.find('.') - 3), toolkit_libraries);
}

bool is_openmp_library(const fs::path &word) {
  return matches(word.filename().string(), "-lgomp -lomp libgomp.* libomp.*");
}

bool is_toolkit_folder(const fs::path &folder) {
  return fs::exists(folder / "cuda_runtime_api.h") ||
         (folder.filename() == "cccl" && fs::exists(folder / "../cuda_runtime_api.h"));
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
      else if (is_openmp_library(word)) // The new compiler has its own.
        linked_.emplace_back("-fopenmp");
      else if (is_library(word))
        take_linker_flag(word);
      else if (matches(word, "-Wl,--whole-archive -Wl,--no-whole-archive -Wl,--start-group -Wl,--end-group"))
        linked_.push_back(word);
      else if (matches(word, kept_flags))
        flags_.push_back(word);
      else if (word.starts_with('-'))
        read_stage(word);
      else if (matches(fs::path(word).extension().string(), ".cu .cpp .cc .cxx .C .c"))
        sources_.push_back(fs::weakly_canonical(directory_ / word));
      else if (is_binary(word) && !is_toolkit_library(word))
        linked_.push_back(fs::weakly_canonical(directory_ / word));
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

  build_step step() const { return {makes_, directory_, output_, units(), linked_}; }

private:
  void read_stage(const std::string &flag) {
    for (const auto &[spellings, made] : stages)
      if (matches(flag, spellings) && makes_ != product::nothing &&
          (makes_ != product::objects || made == product::nothing))
        makes_ = made;
  }

  void take_linker_flag(const std::string &flag) {
    flags_.push_back(flag);
    linked_.push_back(flag);
  }

  /// As in `sm_90a` and `arch=compute_80,code=sm_80`.
  void take_architecture(const std::string &value) {
    const std::size_t underscore = value.find('_');
    if (const int number =
            underscore == value.npos ? 0 : int(std::strtol(&value[underscore + 1], nullptr, 10));
        number > 0)
      flags_.push_back(std::string(architecture_flag) + std::to_string(number));
  }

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
    else if (given.as_clang == "-o")
      output_ = fs::weakly_canonical(directory_ / value);
    else if (given.as_clang == "-l")
      read({"-l" + value});
    else if (given.as_clang == "-arch")
      take_architecture(value);
    else if (given.as_clang == "-fmad" && value == "false")
      flags_.emplace_back("-ffp-contract=off");
    else if (given.as_clang == "-optf")
      read_file(value);
    else if (given.as_clang == "-std" && matches(value, "c++2* gnu++2*")) // SYCL needs C++17 in any case.
      flags_.push_back("-std=" + value);
    else if (given.as_clang == "-L")
      take_library_folder(fs::weakly_canonical(directory_ / value));
    else if (given.is_path && fs::exists(directory_ / value) && !is_toolkit_folder(directory_ / value))
      tools::append(flags_, {std::string(given.as_clang), fs::weakly_canonical(directory_ / value)});
    else if (matches(given.as_clang, "-D -U -include"))
      tools::append(flags_, {std::string(given.as_clang), value});
  }

  void take_library_folder(const fs::path &folder) {
    if (fs::is_directory(folder) && !fs::exists(folder / "libcudadevrt.a") && folder.filename() != "stubs")
      take_linker_flag("-L" + folder.string());
  }

  const fs::path directory_;
  const bool is_nvcc_;
  bool all_cuda_ = false;
  product makes_ = product::program;
  fs::path output_;
  words flags_, linked_;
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

build_step read_step(const words &command, const fs::path &directory) {
  const std::string program = fs::path(command.at(0)).filename();
  command_reader reader(directory, program == "nvcc");
  reader.read({command.begin() + 1, command.end()});
  build_step step = reader.step();
  if (program == "ar" || program.ends_with("-ar")) {
    step.makes = step.linked.empty() ? product::nothing : product::static_library;
    if (!step.linked.empty()) {
      step.output = step.linked.front();
      step.linked.erase(step.linked.begin());
    }
  }
  return step;
}

std::vector<unit> units_of_command(const words &command, const fs::path &directory) {
  return command.empty() ? std::vector<unit>() : read_step(command, directory).units;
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

std::vector<build_step> read_steps(const fs::path &folder) {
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
  std::vector<build_step> all;
  for (const llvm::json::Value &value : *database->getAsArray())
    if (const llvm::json::Object *entry = value.getAsObject(); entry && !command_of(*entry).empty())
      all.push_back(read_step(command_of(*entry), folder / entry->getString("directory").value_or("").str()));
  return all;
}

std::vector<unit> read_database(const fs::path &folder) {
  std::vector<unit> all;
  for (const build_step &step : read_steps(folder))
    all.insert(all.end(), step.units.begin(), step.units.end());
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
