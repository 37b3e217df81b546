// CUDA is parsed once, as the device sees it. clang checks the host's functions in that pass too, and the
// branches that `__CUDA_ARCH__` selects are those that the output keeps.
#include "migrate/analysis/parse.hpp"

#include "common/text.hpp"
#include "migrate/analysis/survey.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;

namespace falx::migrate {
namespace {

/// Where one of the project's macros is defined, and where it is used.
using macro_uses = std::vector<std::pair<place, place>>;

class preprocessor_surveyor final : public PPCallbacks {
public:
  preprocessor_surveyor(const SourceManager &sources, places &where, unit &source, macro_uses &uses)
      : sources_(sources), places_(where), source_(source), uses_(uses) {}

  void Ifdef(SourceLocation /*directive*/, const Token &name, const MacroDefinition &found) override {
    note_test(name, found);
  }
  void Ifndef(SourceLocation /*directive*/, const Token &name, const MacroDefinition &found) override {
    note_test(name, found);
  }
  void Defined(const Token &name, const MacroDefinition &found, SourceRange /*range*/) override {
    note_test(name, found);
  }

  void MacroExpands(const Token &name, const MacroDefinition &definition, SourceRange /*range*/,
                    const MacroArgs * /*arguments*/) override {
    const SourceLocation home = definition.getMacroInfo()->getDefinitionLoc();
    if (const place defined = places_.spelled(home))
      uses_.emplace_back(defined, places_.spelled(sources_.getFileLoc(name.getLocation())));
    name_use *use = places_.note_name(name.getLocation(), home, name.getIdentifierInfo()->getName().str());
    if (!use)
      return;
    use->is_macro = true;
    if (places_.origin_of(home) == origin::system) // A flag may have defined it.
      use->is_own |= !name.getIdentifierInfo()->getName().starts_with("__");
  }

  void InclusionDirective(SourceLocation hash, const Token & /*keyword*/, StringRef /*spelling*/,
                          bool /*angled*/, CharSourceRange /*range*/, OptionalFileEntryRef file,
                          StringRef /*folder*/, StringRef /*relative*/, const clang::Module * /*module*/,
                          bool /*imported*/, SrcMgr::CharacteristicKind kind) override {
    const place where = places_.spelled(hash);
    if (!where || !file)
      return;
    const fs::path header = fs::weakly_canonical(source_.directory / file->getName().str());
    const origin from = places_.origin_of(header, SrcMgr::isSystem(kind));
    if (from == origin::cuda || from == origin::library)
      where.file->cuda_includes.insert(where.at);
    else if (from == origin::project)
      where.file->includes[where.at] = header;
  }

private:
  void note_test(const Token &name, const MacroDefinition &found) {
    const place where = places_.spelled(name.getLocation());
    if (!where)
      return;
    macro_test &test = where.file->tests[where.at];
    test.finds_none |= !found;
    if (found && places_.origin_of(found.getMacroInfo()->getDefinitionLoc()) == origin::cuda) {
      test.finds_cudas = true;
      source_.cuda_macros.insert(name.getIdentifierInfo()->getName().str());
    }
  }

  const SourceManager &sources_;
  places &places_;
  unit &source_;
  macro_uses &uses_;
};

/// The project's files see nvcc's own macros, with the prelude's values. The toolkit's files must know that
/// this is clang. clang also includes two headers that nvcc does not, whose guards stay hidden until the
/// project includes them: a helper header has code for each library that it finds.
class nvcc_disguise final : public PPCallbacks {
public:
  nvcc_disguise(Preprocessor &preprocessor, places &where) : preprocessor_(preprocessor), places_(where) {}

  void InclusionDirective(SourceLocation hash, const Token & /*keyword*/, StringRef spelling, bool /*angled*/,
                          CharSourceRange /*range*/, OptionalFileEntryRef /*file*/, StringRef /*folder*/,
                          StringRef /*relative*/, const clang::Module * /*module*/, bool /*imported*/,
                          SrcMgr::CharacteristicKind /*kind*/) override {
    if (places_.origin_of(hash) != origin::project)
      return;
    for (hidden_guard &each : guards_)
      if (tools::matches(spelling.str(), each.headers) && !std::exchange(each.is_included, true))
        define(each.name, each.value, hash);
  }

  void FileChanged(SourceLocation location, FileChangeReason /*reason*/, SrcMgr::CharacteristicKind /*kind*/,
                   FileID /*previous*/) override {
    const bool in_project = places_.origin_of(location) == origin::project;
    for (const std::string name : {"__NVCC__", "__CUDACC_VER_MAJOR__", "__CUDACC_VER_MINOR__"})
      if (MacroInfo *value = value_of("FALX" + name))
        define(name, in_project ? value : nullptr, location);
    if (!value_of("FALX__NVCC__"))
      return;
    for (hidden_guard &each : guards_) {
      each.value = each.value ? each.value : value_of(each.name);
      if (!each.is_included)
        define(each.name, in_project ? nullptr : each.value, location);
    }
  }

private:
  struct hidden_guard {
    std::string name;
    std::string_view headers;
    MacroInfo *value = nullptr;
    bool is_included = false;
  };

  MacroInfo *value_of(const std::string &name) {
    return preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(name));
  }

  /// A null value undefines it.
  void define(const std::string &spelling, MacroInfo *value, SourceLocation location) {
    IdentifierInfo *name = preprocessor_.getIdentifierInfo(spelling);
    if (value && !name->hasMacroDefinition())
      preprocessor_.appendDefMacroDirective(name, value, location);
    else if (!value && name->hasMacroDefinition())
      preprocessor_.appendMacroDirective(name, new (preprocessor_.getPreprocessorAllocator())
                                                   UndefMacroDirective(location));
  }

  Preprocessor &preprocessor_;
  places &places_;
  std::vector<hidden_guard> guards_ = {{"CURAND_H_", "curand*"}, {"__cuda_cuda_h__", "cuda.h"}};
};

/// nvcc skips the constructor of a `__shared__` variable, and clang refuses one that would do something.
/// Nothing is compiled here, so constructors can pass for trivial unless a constant expression might need
/// them.
class constructor_excuser final : public ASTConsumer {
  void HandleTagDeclDefinition(TagDecl *definition) override {
    const auto *record = dyn_cast<CXXRecordDecl>(definition);
    if (!record)
      return;
    const bool is_meant_for_it = tools::matches(record->getNameAsString(), "barrier pipeline_shared_state");
    for (CXXConstructorDecl *each : record->ctors())
      if (each->isDefaultConstructor() &&
          (is_meant_for_it ||
           (each->isUserProvided() && !each->isConstexpr() && !each->isTemplateInstantiation())))
        each->setTrivial(true);
    if (CXXDestructorDecl *destructor = is_meant_for_it ? record->getDestructor() : nullptr)
      destructor->setTrivial(true);
  }
};

class survey_action final : public ASTFrontendAction {
public:
  survey_action(unit &source, const parser_setup &setup, knowledge &known)
      : source_(source), setup_(setup), known_(known) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef /*file*/) override {
    places_.emplace(compiler.getSourceManager(), fs::weakly_canonical(setup_.toolkit / "include"), known_,
                    source_);
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<preprocessor_surveyor>(compiler.getSourceManager(), *places_, source_, macro_uses_));
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<nvcc_disguise>(compiler.getPreprocessor(), *places_));
    return std::make_unique<constructor_excuser>();
  }

  void EndSourceFileAction() override {
    CompilerInstance &compiler = getCompilerInstance();
    if (compiler.getDiagnostics().hasErrorOccurred())
      return;
    survey_names(compiler.getASTContext(), *places_, known_);
    survey_masks(compiler.getASTContext(), *places_, known_);
    survey_lock_step(compiler.getASTContext(), *places_, known_);
    survey_structure(compiler.getASTContext(), *places_, known_, source_);
    survey_addresses(compiler.getASTContext(), *places_, known_);
    for (const auto &[defined, used] : macro_uses_)
      if (used && !defined.file->needed_by_host.contains(defined.at) &&
          used.file->side_at(used.at) != side::device)
        defined.file->needed_by_host.insert(defined.at);
    Preprocessor &preprocessor = compiler.getPreprocessor();
    if (const MacroInfo *version =
            preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("CUDART_VERSION")))
      if (version->getNumTokens() == 1)
        StringRef(preprocessor.getSpelling(version->tokens()[0])).getAsInteger(10, known_.toolkit_version);
  }

private:
  unit &source_;
  const parser_setup &setup_;
  knowledge &known_;
  std::optional<places> places_;
  macro_uses macro_uses_;
};

tools::words command_for(const unit &source, const parser_setup &setup) {
  // What nvcc only warns of, or leaves to g++, is no reason to refuse a source.
  tools::words command = {setup.clang,
                          "-fsyntax-only",
                          "-w",
                          "-Wno-c++11-narrowing",
                          "-Wno-register",
                          "-Wno-dynamic-exception-spec",
                          "-Wno-invalid-constexpr",
                          "-Wno-reserved-user-defined-literal",
                          "-Wno-missing-template-arg-list-after-template-kw"};
  if (source.is_cuda)
    tools::append(command, {"-x", "cuda", "--cuda-device-only", "--cuda-path=" + setup.toolkit.string(),
                            "--offload-arch=sm_" + std::to_string(setup.architecture), "-fgpu-rdc",
                            "-include", setup.prelude});
  else
    tools::append(command, {"-x", source.is_c() ? "c" : "c++"});
  if (source.is_c())
    tools::append(command, {"-Wno-implicit-function-declaration", "-Wno-implicit-int", "-Wno-int-conversion",
                            "-Wno-incompatible-pointer-types"});
  std::ranges::copy_if(source.flags, std::back_inserter(command),
                       [](const std::string &flag) { return !flag.starts_with(architecture_flag); });
  tools::append(command, {"-isystem", setup.toolkit / "include", "-isystem", setup.toolkit / "include/cccl"});
  command.push_back(source.file);
  return command;
}

} // namespace

bool parse(unit &source, const parser_setup &setup, knowledge &known) {
  const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk = llvm::vfs::createPhysicalFileSystem();
  if (const std::error_code error = disk->setCurrentWorkingDirectory(source.directory.string()))
    throw std::runtime_error("cannot enter " + source.directory.string() + ", where " + source.file.string() +
                             " was compiled: " + error.message());
  const auto files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), disk);
  known.files.try_emplace(source.file);
  if (source.is_cuda)
    source.cuda_macros = {"__CUDACC__", "__NVCC__"};
  return tooling::ToolInvocation(command_for(source, setup),
                                 std::make_unique<survey_action>(source, setup, known), files.get())
      .run();
}

} // namespace falx::migrate
