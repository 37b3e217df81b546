// NVTX ranges around the calls that enqueue or run a command.
#include "backends/cuda/backend.hpp"
#include "core/schedule/command.hpp"
#include "core/schedule/observer.hpp"
#include "core/support/settings.hpp"

#ifdef FALX_HAS_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

namespace falx::runtime::cuda {

#ifdef FALX_HAS_NVTX
namespace {

struct annotator final : observer {
  void starting(const command &work) override { nvtxRangePushA(describe(work).name.c_str()); }
  void started() noexcept override { nvtxRangePop(); }
};

} // namespace

void attach_profiler() {
  if (!setting("NVTX_INJECTION64_PATH").empty()) // A tool sets this for the program that it starts.
    add_observer(immortal<annotator>());
}
#else
void attach_profiler() {}
#endif

} // namespace falx::runtime::cuda
