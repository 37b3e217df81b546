// The CPU backend as core sees it.
#include "backends/cpu/backend.hpp"
#include "backends/cpu/fusion.hpp"
#include "backends/cpu/memory.hpp"
#include "backends/cpu/task_queue.hpp"
#include "backends/cpu/transfers.hpp"
#include "backends/cpu_common/kernel.hpp"
#include "core/support/settings.hpp"
#include "core/support/threads.hpp"

namespace falx::runtime::cpu {
namespace {

/// With fewer, a thread's part of the arrays stays in its own cache from one launch to the next anyway.
constexpr std::uint64_t fused_items_per_thread = 1 << 17;

struct position {
  task_queue *tasks = nullptr; ///< Null stands for the past.
  std::uint64_t index = 0;

  bool reached() const { return !tasks || tasks->reached(index); }
  void wait() const {
    if (tasks)
      tasks->wait(index);
  }
};

struct cpu_marker final : marker {
  explicit cpu_marker(bool timed) : timed(timed) {}

  bool reached() override {
    if (place.reached())
      return true;
    place.tasks->hasten();
    return false;
  }
  void wait() override { place.wait(); }
  std::uint64_t time_ns() override { return time; }

  const bool timed;
  position place;
  std::uint64_t time = 0;
};

class cpu_stream final : public stream {
public:
  explicit cpu_stream(pool &threads) : tasks_(threads), threads_(threads.seats()) {}

  void launch(const kernel_launch &launch) override {
    submit(static_cast<kernel &>(launch.loaded).prepare(launch, threads_));
  }

  void launch_run(std::span<const kernel_launch> run) override {
    for_each_group(run, [&](std::span<const kernel_launch> group) {
      group.size() == 1 ? launch(group.front()) : submit(fuse(group, threads_, fused_data_));
    });
  }

  void copy(void *to, const void *from, std::size_t bytes) override { copy_rows(to, 0, from, 0, bytes, 1); }

  void copy_rows(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                 std::size_t row_bytes, std::size_t rows) override {
    submit(copy_task(to, to_pitch, from, from_pitch, row_bytes, rows));
  }

  void fill(void *to, const void *pattern, std::size_t pattern_bytes, std::size_t count) override {
    submit(fill_task(to, pattern, pattern_bytes, count));
  }

  void record(marker &point) override {
    auto &own = static_cast<cpu_marker &>(point);
    if (own.timed) {
      task stamp([&own](const void *, std::uint64_t, std::uint64_t) { own.time = now_ns(); }, 1);
      stamp.tiny = true;
      tasks_.submit(stamp);
      tasks_.hasten();
    }
    own.place = {&tasks_, tasks_.end()};
  }

  /// The thread that takes this task helps the other stream along, so waiting never starves the pool.
  void wait_for(marker &point) override {
    const position place = static_cast<cpu_marker &>(point).place;
    if (!place.reached())
      submit(task([place](const void *, std::uint64_t, std::uint64_t) { place.wait(); }, 1));
  }

  bool idle() override { return tasks_.reached(tasks_.end()); }
  void synchronize() override { tasks_.wait(tasks_.end()); }

private:
  void submit(task &&work) { tasks_.submit(work); }

  task_queue tasks_;
  const std::uint32_t threads_;
  std::vector<std::byte> fused_data_;
};

class cpu_device final : public device {
public:
  /// It has `threads` compute units, which run on `cores`.
  cpu_device(device_specs machine, instruction_set isa, unsigned threads, cores_by_node cores)
      : isa_(isa), pool_(threads, std::move(cores)) {
    specs = std::move(machine);
    specs.compute_units = threads;
    specs.max_sub_devices = threads > 1 ? threads : 0;
  }

  /// Each has threads of its own, on its share of the cores. There may be more or fewer of those than
  /// threads.
  std::unique_ptr<device> make_sub_device(std::uint32_t first, std::uint32_t count) override {
    return std::make_unique<cpu_device>(specs, isa_, count,
                                        pool_.cores().of_seats(first, count, pool_.seats()));
  }

  void *allocate(memory_kind /*kind*/, std::size_t bytes, std::size_t alignment) override {
    return cpu::allocate(bytes, alignment);
  }
  void free(memory_kind /*kind*/, void *start, std::size_t bytes) noexcept override {
    deallocate(start, bytes);
  }
  std::uint64_t free_memory() override { return available_memory(); }

  std::unique_ptr<stream> make_stream() override { return std::make_unique<cpu_stream>(pool_); }
  std::unique_ptr<marker> make_marker(bool timed) override { return std::make_unique<cpu_marker>(timed); }

  std::unique_ptr<loaded_kernel> load(const abi::kernel_descriptor &descriptor) override {
    auto loaded = std::make_unique<kernel>(descriptor, specs, isa_);
    if (descriptor.compiled && descriptor.compiled->has_effects == abi::effects::elementwise &&
        optimisations().fusion) {
      loaded->may_be_held = true;
      loaded->fusion_family = &fused_items_per_thread;
      if (optimisations().batching_mode != batching::always)
        loaded->fewest_fused_items = fused_items_per_thread * specs.compute_units;
    }
    return loaded;
  }

  bool leaves_room(const kernel_launch &launch) override {
    return group_count(launch.shape) < specs.compute_units;
  }

private:
  instruction_set isa_;
  pool pool_;
};

} // namespace

discovery discover() {
  const instruction_set isa = usable_instruction_set();
  const unsigned threads = thread_count();
  item_stack_bytes(0); // Reports a bad setting while an exception can still be thrown.
  cores_by_node cores(process_cores(), enabled("numa") ? "/sys/devices/system/node" : "");
  return one_platform("Falx CPU", std::make_unique<cpu_device>(describe_machine(threads, isa), isa, threads,
                                                               std::move(cores)));
}

} // namespace falx::runtime::cpu
