// Passes each kind of standard object to the runtime or gets one back: strings, vectors, functions, shared
// pointers, mutexes, error codes and exceptions.
#include <sycl/sycl.hpp>

#include <mutex>
#include <stdexcept>
#include <thread>

#define EXPECT(...) ((__VA_ARGS__) || (std::printf("line %d: not %s\n", __LINE__, #__VA_ARGS__), ++failures))

namespace {

int failures = 0;

void strings_and_vectors(sycl::queue &q) {
  const std::string name = q.get_device().get_info<sycl::info::device::name>();
  EXPECT(!name.empty() && name.size() <= 256);
  const std::vector<sycl::device> devices = sycl::device::get_devices();
  EXPECT(std::count(devices.begin(), devices.end(), q.get_device()) == 1);
  const std::vector<std::string> extensions = q.get_device().get_info<sycl::info::device::extensions>();
  EXPECT(q.get_device().has_extension(extensions.at(0)));
  EXPECT(sycl::context(std::vector{q.get_device()}).get_devices().at(0) == q.get_device());

  int *parts = sycl::malloc_device<int>(3, q), got = 0;
  const std::vector<sycl::event> writes = {q.fill(parts, 20, 1), q.fill(parts + 1, 22, 1)};
  q.single_task<class sum>(writes, [=] { parts[2] = parts[0] + parts[1]; }).wait_and_throw();
  q.copy(parts + 2, &got, 1, writes).wait();
  sycl::free(parts, q);
  EXPECT(got == 42);

  const std::vector ids = {sycl::get_kernel_id<class sum>()};
  const auto bundle = sycl::get_kernel_bundle<sycl::bundle_state::input>(q.get_context(), ids);
  EXPECT(sycl::link(std::vector{sycl::compile(bundle)}).get_kernel_ids() == ids);
}

void buffers(sycl::queue &q) {
  std::vector<int> values(100, 4);
  const auto copy = std::shared_ptr<int[]>(new int[100]());
  std::mutex mutex;
  {
    sycl::buffer<int> data(values, {sycl::property::buffer::use_mutex(mutex)});
    q.submit([&](sycl::handler &h) {
      sycl::accessor inout(data, h);
      h.parallel_for(values.size(), [=](sycl::id<1> i) { inout[i] += int(i); });
    });
    q.submit([&](sycl::handler &h) { h.copy(sycl::accessor(data, h, sycl::read_only), copy); }).wait();
    EXPECT(data.get_property<sycl::property::buffer::use_mutex>().get_mutex_ptr() == &mutex);
  }
  EXPECT(values[30] == 34 && copy[30] == 34 && copy.use_count() == 1 && mutex.try_lock());
  mutex.unlock();

  std::vector<int> final_data(100);
  {
    sycl::buffer<int> data(copy, sycl::range(100));
    data.set_final_data(final_data.begin());
    sycl::host_accessor{data}[1] = -1;
    EXPECT(copy.use_count() == 2);
  }
  EXPECT(final_data[1] == -1 && final_data[30] == 34 && copy.use_count() == 1);
}

void exceptions(sycl::queue &q) {
  const sycl::exception made(sycl::errc::invalid, std::string("made by the program"));
  EXPECT(std::string(made.what()) == "made by the program" && made.code() == sycl::errc::invalid);
  const sycl::exception foreign(q.get_context(), std::make_error_code(std::errc::timed_out));
  const sycl::exception copied = foreign; // NOLINT(performance-unnecessary-copy-initialization)
  EXPECT(copied.code() == std::errc::timed_out && copied.get_context() == q.get_context());
  EXPECT(copied.what() == copied.code().message());

  std::exception_ptr thrown;
  try {
    q.get_device().get_info<sycl::info::device::parent_device>();
  } catch (const std::exception &) {
    thrown = std::current_exception();
  }
  std::thread([&] {
    try {
      std::rethrow_exception(thrown);
    } catch (const sycl::exception &error) {
      EXPECT(error.code() == sycl::errc::invalid && error.category() == sycl::sycl_category());
      EXPECT(error.code().message() == "invalid argument or state");
    }
  }).join();
}

void asynchronous_errors() {
  struct own_error : std::runtime_error {
    using runtime_error::runtime_error;
    std::shared_ptr<int> alive;
  };
  const auto alive = std::make_shared<int>();
  std::string seen;
  sycl::queue q(
      [&](const sycl::exception_list &errors) {
        for (const std::exception_ptr &each : errors)
          try {
            std::rethrow_exception(each);
          } catch (const own_error &error) {
            seen += error.what();
          } catch (const sycl::exception &error) {
            seen += error.code() == sycl::errc::invalid ? ", the runtime's" : ", another";
          }
      },
      sycl::property::queue::in_order());
  q.submit([&](sycl::handler &h) {
    h.host_task([&] {
      own_error error("the program's");
      error.alive = alive;
      throw own_error(error);
    });
  });
  q.submit([&](sycl::handler &h) { h.host_task([] { sycl::get_kernel_id<class unknown>(); }); });
  q.wait_and_throw();
  EXPECT(seen == "the program's, the runtime's" && alive.use_count() == 1);
}

} // namespace

int ENTRY() {
  sycl::queue q;
  strings_and_vectors(q);
  buffers(q);
  exceptions(q);
  asynchronous_errors();
  return failures;
}
