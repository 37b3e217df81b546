// Random graphs of commands over buffers, sub-buffers and USM, on several devices, queues and threads, must
// give what running their commands one after another gives. FALX_TEST_SEEDS sets how many are tried.
#include "support.hpp"

#include <mutex>
#include <random>
#include <thread>

using namespace test;

namespace {

using word = std::uint32_t;

/// Large enough for copy streams. Only the first word of each cell is used.
constexpr std::size_t cells = 8, cell_words = 1 << 14, words = cells * cell_words;
constexpr std::size_t buffer_count = 3, usm_count = 2, threads = 3, steps_per_thread = 60;

/// Not commutative, so that any two commands on the same cells show their order.
void mix(word *to, const word *from, std::size_t count, word salt) {
  for (std::size_t cell = 0; cell < count; ++cell)
    to[cell * cell_words] = to[cell * cell_words] * 31 + from[cell * cell_words] + salt;
}

void on_threads(std::size_t count, const std::function<void(std::size_t)> &work) {
  std::vector<std::thread> running(count);
  for (std::size_t n = 0; n < count; ++n)
    running[n] = std::thread(work, n);
  for (std::thread &thread : running)
    thread.join();
}

class random_graph {
public:
  explicit random_graph(unsigned seed) : random_(seed) {
    for (const sycl::device &device : {gpu(0), gpu(1), cpu()})
      for (const sycl::property_list &order : {in_order, sycl::property_list()})
        queues_.emplace_back(device, order);
    for (std::size_t n = 0; n < buffer_count; ++n) {
      model_.emplace_back(words, n);
      host_.emplace_back(words, n);
      buffers_.emplace_back(host_.back().data(), words);
    }
    for (std::size_t n = 0; n < usm_count; ++n) {
      usm_model_.emplace_back(words, 0);
      usm_.push_back({sycl::malloc_host<word>(words, queues_[0]), {}});
      std::fill_n(usm_.back().data, words, 0);
    }
    staging_.data = sycl::malloc_device<word>(words, queues_[0]);
  }

  void run() {
    on_threads(threads, [&](std::size_t /*thread*/) {
      for (std::size_t step = 0; step < steps_per_thread; ++step)
        take_step();
    });

    buffers_.clear();
    EXPECT_TRUE(host_ == model_);
    for (sycl::queue &queue : queues_) {
      queue.wait_and_throw();
      EXPECT_TRUE(queue.khr_empty());
    }
    for (std::size_t n = 0; n < usm_count; ++n) {
      EXPECT_TRUE(std::equal(usm_model_[n].begin(), usm_model_[n].end(), usm_[n].data));
      sycl::free(usm_[n].data, queues_[0]);
    }
    sycl::free(staging_.data, queues_[0]);
  }

private:
  struct part {
    sycl::buffer<word> buffer;
    word *model;
  };
  struct usm_array {
    word *data;
    sycl::event last_use;
  };

  std::size_t pick(std::size_t choices) { return random_() % choices; }

  part pick_part(std::size_t index, std::size_t count) {
    const std::size_t first = pick(cells - count + 1) * cell_words;
    return {count == cells ? buffers_[index] : sycl::buffer<word>(buffers_[index], first, count * cell_words),
            model_[index].data() + first};
  }

  /// The mutex makes the order of submission that of the model. Waits come after it, so that they race.
  void take_step() {
    std::unique_lock lock(mutex_);
    sycl::queue &queue = queues_[pick(queues_.size())];
    const std::size_t count = pick(2) == 0 ? cells : 1 + pick(cells), index = pick(buffer_count);
    part to = pick_part(index, count),
         from = pick_part((index + 1 + pick(buffer_count - 1)) % buffer_count, count);
    const std::size_t kind = pick(10);
    if (kind == 0) {
      const sycl::host_accessor<word> held = use_on_host(to, count);
      if (pick(2) == 0) // Commands submitted meanwhile are deferred.
        combine(queue, to, from, count);
      lock.unlock();
      std::this_thread::yield();
      return;
    }
    const sycl::event event = kind == 1   ? overwrite(queue, to, from, count)
                              : kind == 2 ? through_temporary(queue, to, from, count)
                              : kind == 3 ? with_usm(queue, to, count)
                              : kind == 4 ? copy_usm(queue)
                                          : combine(queue, to, from, count);
    const std::size_t then = pick(16);
    lock.unlock();
    if (then == 0)
      event.wait();
    else if (then == 1)
      queue.wait();
    else if (then == 2)
      queue.ext_oneapi_submit_barrier();
    else if (then == 3)
      event.get_info<sycl::info::event::command_execution_status>();
  }

  sycl::host_accessor<word> use_on_host(part &to, std::size_t count) {
    sycl::host_accessor<word> held(to.buffer);
    for (std::size_t cell = 0; cell < count; ++cell) {
      EXPECT_EQ(held[cell * cell_words], to.model[cell * cell_words]);
      held[cell * cell_words] = ++to.model[cell * cell_words];
    }
    return held;
  }

  sycl::event combine(sycl::queue &queue, part &to, part &from, std::size_t count) {
    const auto salt = static_cast<word>(random_());
    mix(to.model, from.model, count, salt);
    return queue.submit([&](sycl::handler &cgh) {
      if (pick(4) == 0) {
        const sycl::accessor out(to.buffer, cgh, sycl::read_write_host_task);
        const sycl::accessor in(from.buffer, cgh, sycl::read_only_host_task);
        cgh.host_task([=] { mix(&out[0], &in[0], count, salt); });
      } else {
        const sycl::accessor out(to.buffer, cgh, sycl::read_write);
        const sycl::accessor in(from.buffer, sycl::read_only);
        cgh.require(in);
        launch(cgh, [=] { mix(&out[0], &in[0], count, salt); });
      }
    });
  }

  static sycl::event overwrite(sycl::queue &queue, part &to, part &from, std::size_t count) {
    std::copy_n(from.model, count * cell_words, to.model);
    return queue.submit([&](sycl::handler &cgh) {
      cgh.copy(sycl::accessor(from.buffer, cgh, sycl::read_only),
               sycl::accessor(to.buffer, cgh, sycl::write_only, sycl::no_init));
    });
  }

  /// The temporary's memory goes back to its pool while it is still in use.
  sycl::event through_temporary(sycl::queue &queue, part &to, part &from, std::size_t count) {
    std::vector<word> model(count * cell_words);
    part temporary{sycl::buffer<word>(model.size()), model.data()};
    overwrite(queue, temporary, from, count);
    return combine(queues_[pick(queues_.size())], to, temporary, count);
  }

  /// The mock's pinned memory is the host's, so the CPU may use it as well.
  sycl::event with_usm(sycl::queue &queue, part &other, std::size_t count) {
    const std::size_t index = pick(usm_count);
    mix(usm_model_[index].data(), other.model, count, 1);
    mix(other.model, usm_model_[index].data(), count, 2);
    return usm_[index].last_use = queue.submit([&](sycl::handler &cgh) {
      cgh.depends_on(usm_[index].last_use);
      const sycl::accessor both(other.buffer, cgh, sycl::read_write);
      launch(cgh,
             [=, data = usm_[index].data] { mix(data, &both[0], count, 1), mix(&both[0], data, count, 2); });
    });
  }

  sycl::event copy_usm(sycl::queue &queue) {
    const std::size_t index = pick(usm_count);
    usm_array &from = usm_[index], &to = usm_[(index + 1) % usm_count];
    usm_model_[(index + 1) % usm_count] = usm_model_[index];
    from.last_use = queue.copy(from.data, staging_.data, words, {from.last_use, staging_.last_use});
    return staging_.last_use = to.last_use =
               queue.copy(staging_.data, to.data, words, {from.last_use, to.last_use});
  }

  std::mutex mutex_;
  std::mt19937 random_;
  std::vector<sycl::queue> queues_;
  std::vector<std::vector<word>> model_, usm_model_, host_;
  std::vector<sycl::buffer<word>> buffers_;
  std::vector<usm_array> usm_;
  usm_array staging_;
};

} // namespace

TEST(graphs, random_ones_equal_serial_execution) {
  const char *wanted = std::getenv("FALX_TEST_SEEDS");
  const unsigned long seeds = wanted ? std::strtoul(wanted, nullptr, 10) : 25;
  for (unsigned seed = 0; seed < seeds && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    random_graph(seed).run();
  }
}

TEST(graphs, threads_that_name_buffers_in_opposite_orders_lose_no_update) {
  std::vector<sycl::queue> queues{sycl::queue(gpu(0)), sycl::queue(gpu(1), in_order), sycl::queue(cpu())};
  int counts[2] = {};
  {
    sycl::buffer<int> counters[2] = {{&counts[0], 1}, {&counts[1], 1}};
    on_threads(4, [&](std::size_t n) {
      for (std::size_t turn = 0; turn < 300; ++turn) {
        queues[(n + turn / 20) % queues.size()].submit([&](sycl::handler &cgh) {
          const sycl::accessor one(counters[n % 2], cgh), other(counters[1 - n % 2], cgh);
          launch(cgh, [=] { ++one[0], ++other[0]; });
        });
        if (turn % 100 == n)
          ++sycl::host_accessor(counters[0])[0];
      }
    });
  }
  EXPECT_EQ(counts[0], 1212);
  EXPECT_EQ(counts[1], 1200);
}
