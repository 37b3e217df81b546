#include "core/exit.hpp"

#include "core/graph.hpp"
#include "core/memory_object.hpp"
#include "core/platform.hpp"
#include "core/trace.hpp"

#include <cstdlib>

namespace falx::runtime {

void install_exit_handler() {
  std::atexit([] {
    drain_graph();
    drain_devices();
    rescue_buffers();
    finish_tracing();
    exiting.store(true, std::memory_order_relaxed);
  });
}

} // namespace falx::runtime
