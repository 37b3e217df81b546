// Each kernel needs one of the steps that are particular to SPIR-V, and must agree with the CPU device.
//
// RUN: rm -rf %t.kept && falx++ -O2 --falx-targets=spirv --falx-keep=%t.kept %s -o %t
// RUN: find %t.kept -name "*.spv" -print0 | xargs -0 -n1 spirv-val
// RUN: %{with-driver} %t | FileCheck %s
// RUN: %{with-driver} FALX_OPENCL_SUB_GROUPS=software FALX_OPENCL_MEMORY=svm FALX_OPENCL_VARIANT=general %t | FileCheck %s
// RUN: on-mock-level-zero env FALX_DEVICE= FALX_LEVEL_ZERO_SUB_GROUPS=device %t | FileCheck %s
// RUN: find %t.kept -name "*_general.spv" -print0 | xargs -0 -n1 spirv-dis | FileCheck %s --check-prefix=CODE
// CODE-DAG: OpGroupNonUniformSMax
// CODE-DAG: OpFunctionCall
// CHECK: kernels.cpp:{{.*}} Assertion `it.get_global_linear_id() != 50' failed.
// CHECK: [    7|123456789012|text|2.50|%]
// CHECK: all agree
#include <sycl/sycl.hpp>

#include <array>
#include <cassert>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

namespace {

using item = sycl::nd_item<2>;
using results = std::vector<std::uint64_t>;

// A group has one full sub-group and one partial, and its rows are shorter than either.
const sycl::nd_range<2> shape({10, 9}, {5, 9});
constexpr std::size_t items = 90;

struct rgb {
  unsigned char red, green, blue;
};

[[gnu::noinline]] rgb rotated(rgb colour) { return {colour.green, colour.blue, colour.red}; }

template <int Depth> [[gnu::noinline]] std::uint64_t stirred(std::uint64_t x, int *calls) {
  ++*calls;
  if constexpr (Depth != 0)
    x = stirred<Depth - 1>(x + 1, calls) ^ stirred<Depth - 1>(x * 3, calls) ^
        stirred<Depth - 1>(x >> 1, calls);
  return x * x + Depth;
}

constexpr const char *names[] = {"zero", "one", &"three"[1]};

struct alignas(64) large {
  std::array<std::uint64_t, 300> words;
};

template <class Body> results run(sycl::queue &queue, Body body) {
  auto *out = sycl::malloc_device<std::uint64_t>(items, queue);
  const std::array<std::uint64_t, 3> pattern = {1, 2, 3};
  queue.fill(static_cast<void *>(out), pattern, items / 3);
  queue.submit([&](sycl::handler &cgh) {
    const sycl::local_accessor<int> local(45, cgh);
    cgh.parallel_for(shape, [=](item it) { body(it, out[it.get_global_linear_id()], out, &local[0]); });
  });
  results got(items);
  queue.copy(out, got.data(), items).wait_and_throw();
  sycl::free(out, queue);
  return got;
}

/// Of the first of these backends that has a device.
sycl::queue queue_of(sycl::backend wanted, sycl::backend otherwise) {
  const auto score = [&](const sycl::device &device) {
    return device.get_backend() == wanted ? 2 : device.get_backend() == otherwise ? 1 : -1;
  };
  return sycl::queue(score, sycl::property::queue::in_order());
}

sycl::queue cpu = queue_of(sycl::backend::cpu, sycl::backend::cpu),
            opencl = queue_of(sycl::backend::opencl, sycl::backend::opencl),
            tested = queue_of(sycl::backend::ext_oneapi_level_zero, sycl::backend::opencl);
int failures = 0;

void expect(bool holds, const char *what) {
  if (!holds)
    std::printf("wrong: %s\n", what), ++failures;
}

template <class Body> void compare(const char *what, Body body) {
  expect(run(cpu, body) == run(tested, body), what);
}

void compare_kernels() {
  compare("odd integers and intrinsics", [](item it, std::uint64_t &mine, std::uint64_t *, int *) {
    const std::uint64_t x = (it.get_global_linear_id() + mine) * 0x9e3779b97f4a7c15;
    const __int128 wide = static_cast<__int128>(static_cast<std::int64_t>(x)) * (x >> 7) << x % 5;
    rgb colour;
    std::memcpy(&colour, &x, sizeof colour);
    colour = rotated(colour);
    int sum = 0;
    mine = static_cast<std::uint64_t>(wide / (x | 1) ^ wide >> x % 128) + (wide < 0) + __builtin_bswap64(x) +
           __builtin_add_overflow(static_cast<int>(x), static_cast<int>(x >> 32), &sum) + sum +
           sycl::rotate(x, x >> 9) + sycl::clz(static_cast<std::uint16_t>(x)) +
           sycl::add_sat(static_cast<std::int8_t>(x), static_cast<std::int8_t>(x >> 8)) +
           sycl::isnormal(sycl::bit_cast<float>(static_cast<std::uint32_t>(x << x % 32)));
    std::memcpy(&mine, &colour, sizeof colour);
  });
  large table{};
  for (std::size_t i = 0; i < table.words.size(); ++i)
    table.words[i] = i * i;
  compare("tables, closures and address spaces", [table](item it, std::uint64_t &mine, std::uint64_t *out,
                                                         int *local) {
    using space = sycl::access::address_space;
    const std::size_t i = it.get_global_linear_id();
    int own[4] = {};
    int *const places[] = {local + i % 45, own + i % 4, reinterpret_cast<int *>(out)};
    int *any = places[i % 3];
    mine = table.words[3 * i] << 16 | names[i % 3][1] << 8 |
           (sycl::address_space_cast<space::local_space, sycl::access::decorated::no>(any).get() != nullptr)
               << 1 |
           (sycl::address_space_cast<space::global_space, sycl::access::decorated::no>(any).get() != nullptr);
  });
  compare("aligned local memory", [](item, std::uint64_t &mine, std::uint64_t *, int *local) {
    const volatile std::uintptr_t address = reinterpret_cast<std::uintptr_t>(local);
    mine = address % 64;
  });
  compare("returns before barriers", [](item it, std::uint64_t &mine, std::uint64_t *, int *local) {
    const int me = it.get_local_linear_id();
    for (int round = 0; me < 40 - 8 * round; ++round) {
      local[me] = me + round;
      sycl::group_barrier(it.get_group());
      mine = 31 * mine + local[me ^ 1];
      sycl::group_barrier(it.get_group());
    }
  });
  compare("sub-groups", [](item it, std::uint64_t &mine, std::uint64_t *, int *) {
    const sycl::sub_group lanes = it.get_sub_group();
    const int x = 7 * it.get_local_id(0) + it.get_local_id(1) - 20;
    mine = sycl::select_from_group(lanes, mine << 33 | (x & 255), 12 - lanes.get_local_linear_id() % 13) +
           sycl::any_of_group(lanes, x == 15) + sycl::reduce_over_group(it.get_group(), x, sycl::plus<>());
    if (lanes.get_group_linear_id() == 1)
      mine += sycl::reduce_over_group(lanes, x, sycl::minimum<>());
  });
  const auto never_vectorised = [](item it, std::uint64_t &mine, std::uint64_t *, int *) {
    if (mine == 0) // It is not, but the items must meet in rounds all the same.
      return;
    sycl::group_barrier(it.get_group());
    mine = sycl::reduce_over_group(it.get_sub_group(), mine + it.get_local_linear_id(), sycl::plus<>());
    mine += sycl::reduce_over_group(it.get_group(), mine, sycl::plus<>());
  };
  expect(run(cpu, never_vectorised) == run(opencl, never_vectorised), "sub-groups in scalar code");
  compare("shifts and ladders", [](item it, std::uint64_t &mine, std::uint64_t *, int *) {
    const sycl::sub_group lanes = it.get_sub_group();
    if (lanes.get_group_linear_id() != 0)
      return;
    const unsigned lane = lanes.get_local_linear_id();
    const int x = static_cast<int>(lane * lane * 37 % 101) - 50;
    int most = x, sum = x, half = x;
#pragma unroll
    for (unsigned distance = 16; distance != 0; distance /= 2) {
      most = sycl::max(most, sycl::permute_group_by_xor(lanes, most, distance));
      sum += sycl::shift_group_left(lanes, sum, distance);
      if (distance != 16) // A rung is missing.
        half += sycl::permute_group_by_xor(lanes, half, distance);
    }
    const int left = sycl::shift_group_left(lanes, x, 3), right = sycl::shift_group_right(lanes, x, 2);
    mine = most + 101 * half + (lane == 0 ? 997 * sum : 0) + (lane < 29 ? left : 0) +
           (lane >= 2 ? 5 * right : 0) + 7 * sycl::permute_group_by_xor(lanes, x, 21);
  });
  compare("calls that stay, and fma", [](item it, std::uint64_t &mine, std::uint64_t *, int *) {
    int calls = 0;
    const float near_one = 1 + static_cast<float>(it.get_global_linear_id() + 1) * 0x1p-20F;
    mine = stirred<8>(mine + it.get_global_linear_id(), &calls);
    mine += calls + sycl::bit_cast<std::uint32_t>(sycl::fma(near_one, near_one, -1.0F));
  });
  compare("atomics", [](item it, std::uint64_t &, std::uint64_t *out, int *local) {
    constexpr auto order = sycl::memory_order::acq_rel;
    constexpr auto scope = sycl::memory_scope::device;
    sycl::atomic_ref<double, order, scope>(*reinterpret_cast<double *>(out)) += 0.5;
    sycl::atomic_ref<std::uint64_t, order, scope>(out[1]).fetch_max(it.get_global_linear_id());
    int *either = it.get_local_id(1) % 2 == 0 ? local : reinterpret_cast<int *>(out + 2);
    sycl::atomic_ref<int, order, scope>(*either) += 1;
  });
}

void move_a_buffer_between_backends() {
  sycl::buffer<int> numbers(1000);
  sycl::host_accessor(numbers, sycl::no_init)[999] = 1;
  for (sycl::queue *queue : {&tested, &cpu, &opencl, &tested})
    queue->submit([&](sycl::handler &cgh) {
      const sycl::accessor all(numbers, cgh);
      cgh.parallel_for(1000, [=](std::size_t i) { all[i] = i < 999 ? 0 : 3 * all[i]; });
    });
  expect(sycl::host_accessor(numbers)[999] == 81, "a buffer on several backends");
}

void stop_items() {
  std::string message;
  sycl::queue queue(tested.get_device(), [&](const sycl::exception_list &errors) {
    try {
      std::rethrow_exception(*errors.begin());
    } catch (const sycl::exception &error) {
      message = error.what();
    }
  });
  queue.parallel_for(shape, [](item it) {
    assert(it.get_global_linear_id() != 50);
    sycl::group_barrier(it.get_group());
  });
  queue.wait_and_throw();
  expect(message.find("fails an assertion") != std::string::npos, "the error of a failed assertion");

  int *gate = sycl::malloc_shared<int>(1, queue);
  *gate = 0;
  queue.parallel_for(sycl::nd_range<1>(2, 1), [=](sycl::nd_item<1> it) {
    if (it.get_global_id(0) == 0)
      __builtin_trap();
    while (sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*gate) == 0) {
    }
  });
  queue.wait_and_throw();
  expect(message.find("reaches a trap") != std::string::npos,
         "the error of a trap that another item waits behind");
  sycl::free(gate, queue);
}

void print_and_time() {
  namespace when = sycl::info::event_profiling;
  sycl::queue timed(tested.get_device(), sycl::property::queue::enable_profiling());
  const std::size_t size = 123456789012;
  sycl::event done =
      timed.single_task([=] { std::printf("[%*d|%zu|%s|%.2f|%%]\n", 5, 7, size, "text", 2.5); });
  done.wait();
  const std::uint64_t start = done.get_profiling_info<when::command_start>();
  expect(done.get_profiling_info<when::command_submit>() <= start &&
             start <= done.get_profiling_info<when::command_end>(),
         "the order of an event's times");
}

} // namespace

int main() {
  expect(sycl::device().get_backend() != sycl::backend::opencl, "the default device");
  compare_kernels();
  move_a_buffer_between_backends();
  stop_items();
  print_and_time();
  std::puts(failures == 0 ? "all agree" : "some differ");
  return failures;
}
