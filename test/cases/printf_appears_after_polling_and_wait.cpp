// What a kernel printed is out once wait() returns, even if its event was polled to completion first.
// builds: O2
// device: gpu
#include <sycl/sycl.hpp>

#include <cstdio>
#include <cstring>

#include <unistd.h>

int main() {
  std::FILE *capture = std::tmpfile();
  if (!capture || dup2(fileno(capture), STDOUT_FILENO) < 0)
    return 2;

  sycl::queue q;
  sycl::event done = q.single_task([] { sycl::ext::oneapi::experimental::printf("answer %d\n", 42); });
  while (done.get_info<sycl::info::event::command_execution_status>() !=
         sycl::info::event_command_status::complete) {
  }
  done.wait();
  q.wait();
  std::fflush(stdout);

  char got[64] = {};
  if (pread(fileno(capture), got, sizeof got - 1, 0) > 0 && std::strcmp(got, "answer 42\n") == 0)
    return 0;
  std::fprintf(stderr, "got '%s', want 'answer 42'\n", got);
  return 1;
}
