// The work of the plugin on one translation unit.
#pragma once

#include "extract/host/descriptors.hpp"
#include "kernel/kernel.hpp"
#include "support/options.hpp"

namespace falx::compiler {

class embedder;

class compilation {
public:
  compilation(const options &settings, bool optimising) : settings_(settings), optimising_(optimising) {}

  /// Before the host's optimisation: takes the kernels out and checks them.
  void extract_kernels(llvm::Module &host);

  /// After it, when the constants at launch sites have folded: translates the kernels and embeds the results.
  void translate_kernels(llvm::Module &host);

private:
  enum class linkage : std::uint8_t {
    closed,   ///< Everything that the kernel calls is here.
    open,     ///< It waits for the link step.
    finished, ///< This is the link step.
  };

  struct pending_kernel {
    kernel code;               ///< Without a module if there is nothing to translate.
    std::string compiled_name; ///< Of the declaration that the compiled kernel replaces.
    std::string descriptor_name;
    linkage state = linkage::closed;
    bool failed = false; ///< Whether a fault of the plugin's has left it without GPU code.
  };

  void extract_from_source(llvm::Module &host);
  bool is_translating() const;
  bool watches_launches() const;
  /// Whether only a kernel bundle can tell that the kernel exists, so that it needs no fast variant.
  bool is_idle(const pending_kernel &pending, const llvm::Module &host) const;
  /// It also gives the names of the functions that kernels reach, and of those that recurse.
  std::unique_ptr<llvm::Module> inlined_device_code(llvm::ArrayRef<llvm::Function *> exported,
                                                    llvm::ArrayRef<extract::host_kernel> kernels,
                                                    const extract::annotations &annotated,
                                                    llvm::StringSet<> &reached,
                                                    llvm::StringSet<> &recursive) const;
  static void isolate(llvm::Function &item, const extract::host_kernel &source, pending_kernel &pending);
  void extract_from_program(llvm::Module &host);
  void embed_chains(const llvm::Module &host, embedder &output) const;
  void translate(pending_kernel &pending, llvm::Module &host, embedder &output) const;

  const options &settings_;
  bool optimising_;
  bool vectorising_ = false;
  llvm::StringRef watcher_; ///< The sanitizer or coverage tool that needs the portable entries, if any.
  std::vector<pending_kernel> kernels_;
};

} // namespace falx::compiler
