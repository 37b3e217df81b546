// this_nd_item() gives the same global id as the kernel's own nd_item, also when the nd_range has an offset.
// builds: O0 O2
#include <sycl/sycl.hpp>

#include <cstdio>

int main() {
  sycl::queue q;
  size_t *ids = sycl::malloc_device<size_t>(2, q), got[2];
  q.parallel_for(sycl::nd_range<1>(1, 1, sycl::id<1>(100)), [=](sycl::nd_item<1> item) {
     ids[0] = item.get_global_id(0);
     ids[1] = sycl::khr::this_nd_item<1>().get_global_id(0);
   }).wait();
  q.copy(ids, got, 2).wait();
  sycl::free(ids, q);
  std::printf("the parameter gives %zu, this_nd_item gives %zu\n", got[0], got[1]);

  // Each dimension has its own, also where a reduction makes one work-group play several.
  int *same = sycl::malloc_device<int>(1, q), count = 0;
  q.memset(same, 0, sizeof(int)).wait();
  q.parallel_for(sycl::nd_range<3>({2, 4, 8}, {1, 2, 4}, {7, 80, 900}), sycl::reduction(same, sycl::plus<>()),
                 [=](sycl::nd_item<3> item, auto &sum) { sum += sycl::khr::this_nd_item<3>() == item; })
      .wait();
  q.copy(same, &count, 1).wait();
  sycl::free(same, q);
  std::printf("%d of 64 items agree\n", count);
  return got[0] != got[1] || count != 64;
}
