// A kernel decodes a string in shared memory: one work-item for each character.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <string>

int main() {
  sycl::queue queue;
  const std::string secret = "Ifmmp-!TZDM\"";

  char *text = sycl::malloc_shared<char>(secret.size(), queue);
  secret.copy(text, secret.size());
  queue.parallel_for(sycl::range<1>(secret.size()), [=](sycl::id<1> i) { text[i] -= 1; }).wait_and_throw();
  const std::string message(text, secret.size());
  sycl::free(text, queue);

  const std::string device = queue.get_device().get_info<sycl::info::device::name>();
  std::printf("%s (from %s)\n", message.c_str(), device.c_str());
  return message == "Hello, SYCL!" ? 0 : 1;
}
