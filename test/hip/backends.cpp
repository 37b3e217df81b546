// One binary holds every target, and a buffer moves between the devices of all their backends.
//
// REQUIRES: cuda-toolkit
// RUN: falx++ -O1 --falx-targets=cpu,cuda,hip,spirv %{rocm} %{for-mock} %s -o %t
// RUN: env %{both-mocks} MOCK_CUDA_GPUS=2 %t | FileCheck %s --check-prefixes=CHECK,GPUS
// RUN: env %{both-mocks} MOCK_CUDA_GPUS=2 FALX_DEVICE=hip:1 %t | FileCheck %s --check-prefix=ONE
// RUN: env %{both-mocks} MOCK_CUDA_GPUS=2 ONEAPI_DEVICE_SELECTOR=hip:1 %t | FileCheck %s --check-prefix=ONE
// RUN: %t | FileCheck %s
//
// GPUS-COUNT-2: cuda Mock GPU
// GPUS-COUNT-2: ext_oneapi_hip Mock GPU
// CHECK: cpu
// CHECK: right
//
// ONE: ext_oneapi_hip Mock GPU 1
// ONE-NEXT: right
#include <sycl/sycl.hpp>

#include <iostream>

int main() {
  constexpr unsigned count = 1000;
  std::vector<sycl::queue> queues;
  for (const sycl::device &device : sycl::device::get_devices()) {
    std::cout << device.get_backend() << ' ' << device.get_info<sycl::info::device::name>() << '\n';
    queues.emplace_back(device);
  }

  // Each step changes a part of what the one before has left, so a stale copy or another order would show.
  std::vector<unsigned> values(count, 1), expected = values;
  {
    sycl::buffer buffer(values);
    unsigned step = 0;
    for (sycl::queue &from : queues)
      for (sycl::queue &to : queues)
        for (sycl::queue *queue : {&from, &to}) {
          const unsigned first = ++step % 7 * 100;
          queue->submit([&](sycl::handler &handler) {
            const sycl::accessor part(buffer, handler, sycl::range<1>(count - first), sycl::id<1>(first));
            handler.parallel_for(count - first, [=](sycl::id<1> i) { part[i] = 3 * part[i] + step; });
          });
          for (unsigned i = first; i < count; ++i)
            expected[i] = 3 * expected[i] + step;
        }
  }
  std::cout << (values == expected ? "right" : "wrong") << '\n';
}
