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

class preprocessor_surveyor final : public PPCallbacks {
public:
  preprocessor_surveyor(places &where, const unit &source) : places_(where), source_(source) {}

  void MacroExpands(const Token &name, const MacroDefinition &definition, SourceRange /*range*/,
                    const MacroArgs * /*arguments*/) override {
    const SourceLocation home = definition.getMacroInfo()->getDefinitionLoc();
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
  places &places_;
  const unit &source_;
};

/// The project's files see nvcc's own macros, with the prelude's values. The toolkit's files must know that
/// this is clang.
class nvcc_disguise final : public PPCallbacks {
public:
  nvcc_disguise(Preprocessor &preprocessor, places &where) : preprocessor_(preprocessor), places_(where) {}

  void FileChanged(SourceLocation location, FileChangeReason /*reason*/, SrcMgr::CharacteristicKind /*kind*/,
                   FileID /*previous*/) override {
    const bool is_wanted = places_.origin_of(location) == origin::project;
    for (const std::string spelling : {"__NVCC__", "__CUDACC_VER_MAJOR__", "__CUDACC_VER_MINOR__"}) {
      IdentifierInfo *name = preprocessor_.getIdentifierInfo(spelling);
      MacroInfo *value = preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo("FALX" + spelling));
      if (value && is_wanted && !name->hasMacroDefinition())
        preprocessor_.appendDefMacroDirective(name, value, location);
      else if (value && !is_wanted && name->hasMacroDefinition())
        preprocessor_.appendMacroDirective(name, new (preprocessor_.getPreprocessorAllocator())
                                                     UndefMacroDirective(location));
    }
  }

private:
  Preprocessor &preprocessor_;
  places &places_;
};

class survey_action final : public ASTFrontendAction {
public:
  survey_action(unit &source, const parser_setup &setup, knowledge &known)
      : source_(source), setup_(setup), known_(known) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef /*file*/) override {
    places_.emplace(compiler.getSourceManager(), fs::weakly_canonical(setup_.toolkit / "include"), known_,
                    source_);
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<preprocessor_surveyor>(*places_, source_));
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<nvcc_disguise>(compiler.getPreprocessor(), *places_));
    return std::make_unique<ASTConsumer>();
  }

  void EndSourceFileAction() override {
    CompilerInstance &compiler = getCompilerInstance();
    if (compiler.getDiagnostics().hasErrorOccurred())
      return;
    survey_names(compiler.getASTContext(), *places_, known_);
    survey_masks(compiler.getASTContext(), *places_, known_);
    survey_structure(compiler.getASTContext(), *places_, known_, source_);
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
};

tools::words command_for(const unit &source, const parser_setup &setup) {
  // What nvcc only warns of, or leaves to g++, is no reason to refuse a source.
  tools::words command = {setup.clang,
                          "-fsyntax-only",
                          "-w",
                          "-Wno-c++11-narrowing",
                          "-Wno-register",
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
  tools::append(command, source.flags);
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
  return tooling::ToolInvocation(command_for(source, setup),
                                 std::make_unique<survey_action>(source, setup, known), files.get())
      .run();
}

} // namespace falx::migrate
