#include "core/process/exit.hpp"

#include "core/devices/platform.hpp"
#include "core/memory/memory_object.hpp"
#include "core/process/trace.hpp"
#include "core/schedule/graph.hpp"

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
