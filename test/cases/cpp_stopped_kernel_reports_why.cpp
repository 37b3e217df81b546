// A work-item that throws or overflows its stack stops its kernel with an asynchronous error, and the queue
// goes on working.
// builds: O0 O2
#include <sycl/sycl.hpp>

#include <array>
#include <cstdio>
#include <stdexcept>
#include <string>

static int checked(int number) {
  if (number == 70)
    throw std::domain_error("not seventy");
  return number;
}
constexpr int line_of_throw = __LINE__ - 3;

static unsigned descend(unsigned depth) { return depth == 0 ? 1 : descend(depth - 1) % 1009 * 3 + depth; }

static int with_text(int number) {
  if (number == 5)
    throw std::runtime_error("the number is " + std::to_string(number));
  return number;
}

int main() {
  std::string errors;
  sycl::queue q([&](const sycl::exception_list &list) {
    for (const std::exception_ptr &each : list)
      try {
        std::rethrow_exception(each);
      } catch (const sycl::exception &error) {
        errors += error.code() == sycl::errc::kernel ? error.what() : "another code";
      }
  });
  int failures = 0;
  const auto expect = [&](const std::string &part) {
    q.wait_and_throw();
    if (part.empty() ? !errors.empty() : errors.find(part) == std::string::npos)
      failures += std::printf("got '%s', want '%s'\n", errors.c_str(), part.c_str());
    errors.clear();
  };
  int *out = sycl::malloc_shared<int>(128, q);

  const auto throw_between_barriers = [&](int shift) {
    q.parallel_for(sycl::nd_range<1>(128, 64), [=](sycl::nd_item<1> item) {
      const int id = int(item.get_global_id(0));
      sycl::group_barrier(item.get_group());
      const int value = checked(id + shift);
      sycl::group_barrier(item.get_group());
      out[id] = value;
    });
  };
  throw_between_barriers(0);
  expect(".cpp:" + std::to_string(line_of_throw) + " throws std::domain_error \"not seventy\"");
  throw_between_barriers(100);
  expect("");
  failures += out[127] != 227;

  q.parallel_for(8, [=](sycl::id<1> i) { out[i] = std::array{1, 2, 3}.at(i); });
  expect("throws std::out_of_range");
  q.parallel_for(8, [=](sycl::id<1> i) { out[i] = with_text(int(i)); });
  expect("throws std::runtime_error");

  for (const unsigned depth : {1U << 30, 20U}) {
    q.parallel_for(2, [=](sycl::id<1> i) { out[i] = int(descend(depth + i)); });
    expect(depth == 20 ? "" : "overflows its stack");
  }
  failures += out[1] != int(descend(21));

  // A reduction that stops leaves its work-groups miscounted, which the next one must not inherit.
  for (const int shift : {0, 100}) {
    *out = 0;
    q.parallel_for(
        sycl::nd_range<1>(1024, 1), sycl::reduction(out, sycl::plus<>()),
        [=](sycl::nd_item<1> item, auto &total) { total += checked(int(item.get_global_id(0)) + shift); });
    expect(shift == 0 ? "not seventy" : "");
  }
  if (*out != 1024 * 1023 / 2 + 102400)
    failures += std::printf("the sum after a stop is %d\n", *out);

  // Others wait for the lock that the stopped item holds, in its own launch and in the next. A GPU traps.
  if (q.get_device().is_cpu()) {
    *out = 0;
    for (int launch = 0; launch < 2; ++launch)
      q.parallel_for(4096, [=](sycl::id<1> i) {
         const sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device> lock(*out);
         while (lock.exchange(1) != 0) {
         }
         out[1] = checked(int(i));
         lock.store(0);
       }).wait();
    expect("not seventy");
  }

  sycl::free(out, q);
  return failures != 0;
}
