// Each structure of the runtime at N and at 10 N, running freely and behind a host task. The test counts the
// bytes that the submitter allocates, which every list of dependencies shows in. It also prints the processor
// time, for which FALX_TEST_SCALE sets a larger N.
#include "support.hpp"

#include <ctime>
#include <thread>

using namespace test;

namespace {

/// What a pattern works with. If there is a gate, it holds back all that uses the buffer or follows `start`.
struct scene {
  template <sycl::access_mode Mode> void use(sycl::buffer<int> used) {
    queue.submit([&](sycl::handler &cgh) {
      const sycl::accessor<int, 1, Mode> values(used, cgh);
      launch(cgh, [=] { static_cast<void>(values[0]); });
    });
  }
  void read(const sycl::buffer<int> &used) { use<sycl::access_mode::read>(used); }
  void write(const sycl::buffer<int> &used) { use<sycl::access_mode::write>(used); }
  sycl::buffer<int> row(std::size_t index) { return {whole, index * width, width}; }

  static constexpr std::size_t width = 128;
  const std::size_t count;
  sycl::queue queue{cpu()};
  sycl::buffer<int> whole{count * width};
  sycl::event start{};
};

void expect_linear(const std::function<void(scene &)> &pattern) {
  const char *wanted = std::getenv("FALX_TEST_SCALE");
  const std::size_t few = wanted ? std::strtoul(wanted, nullptr, 10) : 300;
  for (const bool is_held : {false, true}) {
    std::vector<std::size_t> bytes;
    std::vector<double> seconds;
    for (const std::size_t count : {few, 10 * few}) {
      const std::clock_t start = std::clock();
      const std::size_t before = allocated_bytes();
      {
        scene now{count};
        std::optional<gate> closed;
        if (is_held)
          now.start = closed
                          .emplace(now.queue,
                                   [&](sycl::handler &cgh) {
                                     sycl::accessor(now.whole, cgh, sycl::write_only_host_task);
                                   })
                          .event;
        pattern(now);
        if (closed)
          closed->open();
        now.queue.wait();
      }
      bytes.push_back(allocated_bytes() - before);
      seconds.push_back(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    // Free lists may spare the small run nearly all its allocations.
    EXPECT_LE(bytes[1], 20 * std::max(bytes[0], 2048 * few))
        << (is_held ? "behind a host task" : "running freely");
    std::printf("%s: %zu steps take %.3f s, and ten times as many %.3f s\n", is_held ? "held" : "free", few,
                seconds[0], seconds[1]);
  }
}

} // namespace

TEST(scaling, queue_barriers) {
  expect_linear([](scene &now) {
    for (std::size_t n = 0; n < now.count; ++n) {
      launch(now.queue, [] {});
      now.queue.ext_oneapi_submit_barrier();
      now.queue.khr_empty();
    }
  });
}

TEST(scaling, sub_buffers_last_first) {
  expect_linear([](scene &now) {
    for (std::size_t n = now.count; n-- > 0;)
      now.write(now.row(n));
  });
}

TEST(scaling, reads_of_a_buffer_that_was_written_in_parts) {
  expect_linear([](scene &now) {
    for (std::size_t n = 0; n < now.count; ++n)
      now.write(now.row(n));
    for (std::size_t n = 0; n < now.count; ++n)
      now.read(now.whole), now.read(now.row(n));
    for (std::size_t n = 0; n < now.count; ++n)
      now.write(now.row(n));
  });
}

TEST(scaling, writes_to_parts_of_a_buffer_with_many_readers) {
  expect_linear([](scene &now) {
    for (std::size_t n = 0; n < now.count; ++n)
      now.read(now.whole);
    for (std::size_t n = 0; n < now.count; ++n)
      now.write(now.row(n));
  });
}

TEST(scaling, host_tasks_that_read) {
  expect_linear([](scene &now) {
    for (std::size_t n = 0; n < now.count; ++n)
      now.queue.submit([&](sycl::handler &cgh) {
        cgh.host_task([values = sycl::accessor(now.whole, cgh, sycl::read_only_host_task)] {});
      });
    now.write(now.whole);
  });
}

TEST(scaling, temporary_buffers) {
  expect_linear([](scene &now) {
    for (std::size_t n = 0; n < now.count; ++n) {
      sycl::buffer<int> temporary(1);
      now.queue.submit([&](sycl::handler &cgh) {
        cgh.depends_on(now.start);
        cgh.fill(sycl::accessor(temporary, cgh), 0);
      });
    }
  });
}

TEST(scaling, queues_that_each_free_memory_and_that_one_command_follows) {
  expect_linear([](scene &now) {
    std::vector<sycl::queue> queues;
    std::vector<sycl::event> events;
    for (std::size_t n = 0; n < now.count; ++n) {
      sycl::queue &queue = queues.emplace_back(now.queue.get_device());
      events.push_back(launch(queue, [] {}, {now.start}));
      sycl::free(sycl::malloc_device(1, queue), queue);
    }
    launch(now.queue, [] {}, events);
  });
}

TEST(scaling, a_time_loop_with_slow_host_tasks_reuses_its_temporary_buffers) {
  sycl::queue queue(gpu());
  constexpr std::size_t count = 1 << 20;
  sycl::buffer<int> state(1);
  std::size_t most = 0;
  const std::size_t before = mock_cuda::live_allocations();
  for (int step = 0; step < 400; ++step) {
    sycl::buffer<int> next(count);
    queue.submit([&](sycl::handler &cgh) {
      const sycl::accessor both(state, cgh), scratch(next, cgh);
      launch(cgh, [=] { both[0] = scratch[0] = step; });
    });
    queue.submit([&](sycl::handler &cgh) {
      cgh.host_task([step, values = sycl::accessor(state, cgh, sycl::read_only_host_task)] {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        EXPECT_EQ(values[0], step);
      });
    });
    most = std::max(most, mock_cuda::live_allocations());
  }
  queue.wait();
  EXPECT_LT(most, before + 40); // Leaves room for a few stalls of a busy machine.
}

// Joining segments or their users must lose no dependency, and must add none that the program could wait on.
TEST(buffers, many_parts_keep_their_order_and_their_independence) {
  constexpr std::size_t rows = 50, width = 128;
  std::vector<sycl::queue> queues{sycl::queue(gpu(0)), sycl::queue(gpu(1)), sycl::queue(cpu())};
  for (const std::size_t devices : {1, 3})
    for (const bool is_held : {false, true}) {
      std::vector<int> data(rows * width, 0), sums(3 * rows, 0);
      {
        sycl::buffer whole(data), results(sums);
        const auto row = [&](std::size_t n) { return sycl::buffer<int>(whole, n * width, width); };
        sycl::buffer<int> first = row(0), last = row(rows - 1);
        std::optional<sycl::host_accessor<int>> hold;
        if (is_held)
          hold.emplace(first);
        for (std::size_t round = 0; round < 3; ++round) {
          for (std::size_t n = 0; n < rows; ++n) {
            sycl::buffer<int> part = row(n);
            increment(queues[n % devices], part);
          }
          for (std::size_t n = round * rows; n < (round + 1) * rows; ++n)
            queues[n / 20 % devices].submit([&](sycl::handler &cgh) {
              const sycl::accessor all(whole, cgh, sycl::read_only);
              const sycl::accessor out(results, cgh, sycl::read_write);
              launch(cgh, [=] {
                for (std::size_t each = 0; each < rows; ++each)
                  out[n] += all[each * width];
              });
            });
          if (round == 0)
            EXPECT_EQ(sycl::host_accessor(last, sycl::read_only)[0], 1);
        }
      }
      for (std::size_t n = 0; n < sums.size(); ++n)
        EXPECT_EQ(sums[n], static_cast<int>(rows * (n / rows + 1))) << n;
    }
}
