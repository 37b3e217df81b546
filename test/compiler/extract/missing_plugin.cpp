// Compiling for the compiler flow without the plugin must not give a program.
// RUN: not clang++ -std=c++17 -DFALX_FLOW_COMPILER -I%source/include %s -L%build/lib -lfalx -o %t 2>&1 | FileCheck %s
// CHECK: falx_plugin_did_not_run
#include <falx/api/commands/queue.hpp>
#include <falx/api/launch/launch.hpp>

int main() {
  sycl::queue().single_task([] {});
}
