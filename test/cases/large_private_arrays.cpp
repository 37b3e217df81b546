// A large private array fits on a fiber, and on a thread with a small stack that waits for the kernel.
// builds: O2
// device: cpu
// environment: FALX_CPU_ISA=x86-64
// The oldest instruction set selects the portable entry, which runs barriers on fibers.
#include <sycl/sycl.hpp>

#include <cstdio>

#include <pthread.h>

namespace {

constexpr int items = 8, own_words = 16'000;

/// Uses only the start of the array, and so would step over a guard.
template <int Words> [[gnu::noinline]] int use_scratch(int used) {
  volatile int scratch[Words];
  for (int i = 0; i < used; ++i)
    scratch[i] = -1;
  return scratch[0];
}

template <int Words> int wrong_words_on_fibers(sycl::queue &q, int used) {
  int *wrong = sycl::malloc_shared<int>(items, q);
  q.parallel_for(sycl::nd_range<1>(items, items), [=](sycl::nd_item<1> item) {
     const int me = item.get_local_id(0);
     volatile int own[own_words];
     for (volatile int &word : own)
       word = me;
     sycl::group_barrier(item.get_group());
     wrong[me] = me == 3 && use_scratch<Words>(used) != -1;
     sycl::group_barrier(item.get_group());
     for (const volatile int &word : own)
       wrong[me] += word != me;
   }).wait_and_throw();
  int total = 0;
  for (int i = 0; i < items; ++i)
    total += wrong[i];
  sycl::free(wrong, q);
  return total;
}

void *launch_from_small_thread(void *got) {
  constexpr int words = 1 << 18;
  sycl::queue q;
  int *value = sycl::malloc_shared<int>(1, q);
  *value = 12345;
  for (int round = 0; round < 20; ++round)
    q.single_task([=] {
       int table[words];
       for (int k = 0; k < words; ++k)
         table[k] = k ^ 1;
       *value = table[table[*value]];
     }).wait_and_throw();
  *static_cast<int *>(got) = *value;
  sycl::free(value, q);
  return nullptr;
}

} // namespace

int main(int argc, char ** /*argv*/) {
  sycl::queue q;
  const int wrong =
      wrong_words_on_fibers<60'000>(q, 1000 * argc) + wrong_words_on_fibers<25'000'000>(q, 1000 * argc);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 256 << 10);
  pthread_t thread;
  int got = -1;
  if (pthread_create(&thread, &attributes, launch_from_small_thread, &got) != 0)
    return 2;
  pthread_join(thread, nullptr);
  if (wrong == 0 && got == 12345)
    return 0;
  std::printf("got %d wrong words and the value %d, want 0 and 12345\n", wrong, got);
  return 1;
}
