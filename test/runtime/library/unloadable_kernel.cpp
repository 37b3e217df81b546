// A library with code of its own, for a test to load and unload.
#include "../test_kernel.hpp"

#include <falx/ext/oneapi/device_global.hpp>

#include <thread>

namespace {
sycl::ext::oneapi::experimental::device_global<int> number{5};
} // namespace

extern "C" void store_seven(sycl::queue &queue, int *place) {
  test::launch(queue, [=] { *place = 7; });
}

extern "C" void store_eight_slowly(sycl::queue &queue, int *place) {
  queue.submit([&](sycl::handler &cgh) {
    cgh.host_task([=] { std::this_thread::sleep_for(std::chrono::milliseconds(200)), *place = 8; });
  });
}

extern "C" int exchange_global(sycl::queue &queue, int value) {
  int before = 0;
  queue.copy(number, &before).wait();
  queue.copy(&value, number).wait();
  return before;
}
