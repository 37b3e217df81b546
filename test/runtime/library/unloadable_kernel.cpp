// A library with a kernel of its own, for a test to load and unload.
#include "../test_kernel.hpp"

extern "C" void store_seven(sycl::queue &queue, int *place) {
  test::launch(queue, [=] { *place = 7; });
}
