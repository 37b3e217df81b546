// An exception leaving a host_task reaches the queue's handler (else the context's) once, and only when the
// program asks for errors.
#include <sycl/sycl.hpp>

#include <cstdio>

struct failure {
  int code;
};

static sycl::async_handler adder(int &total) {
  return [&total](sycl::exception_list errors) {
    for (const std::exception_ptr &e : errors) {
      try {
        std::rethrow_exception(e);
      } catch (const failure &f) {
        total += f.code;
      } catch (...) {
        total += 100000;
      }
    }
  };
}

static sycl::event fail(sycl::queue &q, int code) {
  return q.submit([&](sycl::handler &h) { h.host_task([=] { throw failure{code}; }); });
}

int main() {
  int by_queue = 0, by_context = 0, bad = 0;
  auto check = [&](const char *when, int want_queue, int want_context) {
    if ((by_queue != want_queue || by_context != want_context) && ++bad)
      std::printf("%s: queue saw %d (want %d), context saw %d (want %d)\n", when, by_queue, want_queue,
                  by_context, want_context);
  };
  const sycl::device dev;
  const sycl::context ctx(dev, adder(by_context));
  sycl::queue with(ctx, dev, adder(by_queue)), without(ctx, dev);
  fail(with, 1);
  with.wait();
  check("after wait", 0, 0);
  with.throw_asynchronous();
  check("after throw_asynchronous", 1, 0);
  with.wait_and_throw();
  check("asked a second time", 1, 0);
  fail(with, 10).wait_and_throw();
  check("after event::wait_and_throw", 11, 0);
  fail(without, 100);
  without.wait_and_throw();
  check("queue without a handler", 11, 100);
  return bad != 0;
}
