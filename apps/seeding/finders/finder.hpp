// The library's entry: hits in host memory to seeds in host memory.
#pragma once

#include "algorithm/config.hpp"
#include "algorithm/types.hpp"

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace seeding {

/// The times of consecutive stages.
class stopwatch {
public:
  struct stage {
    const char *name;
    double milliseconds;
  };

  /// Ends a stage and starts the next.
  void lap(const char *name) {
    const auto now = std::chrono::steady_clock::now();
    stages_.push_back({name, std::chrono::duration<double, std::milli>(now - start_).count()});
    start_ = now;
  }
  const std::vector<stage> &stages() const { return stages_; }

private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::vector<stage> stages_;
};

/// Keeps its memory from one event to the next. Use one for each thread.
class finder {
public:
  virtual ~finder() = default;

  /// The seeds, ordered by the index of their middle and then by rank, and valid until the next call. With a
  /// `watch` the host waits after each stage, which makes the whole slower.
  std::span<const seed> find(const event &input, stopwatch *watch = nullptr);

  /// The best time of each stage, and last that of the whole, which is timed without waits between stages.
  std::vector<stopwatch::stage> best_times(const event &input, unsigned runs);

  virtual std::string device_name() const = 0;
  /// What the finder has allocated on its device.
  virtual std::size_t device_bytes() const = 0;

private:
  /// There is at least one hit.
  virtual std::span<const seed> run(const event &input, stopwatch *watch) = 0;
};

/// How the fused kernel divides its work. Zeros suit the device; the seeds are the same with any values.
struct fused_tuning {
  index team_size = 0; ///< Work-items that share one middle.
  index capacity = 0;  ///< Tops that fit in local memory; a middle with more takes a second pass.
};

/// `gpu` picks among the GPUs, cyclically; without any, kernels run on the default device.
std::unique_ptr<finder> make_fused_finder(const constants &c, unsigned gpu = 0, fused_tuning tuning = {});
std::unique_ptr<finder> make_staged_finder(const constants &c, unsigned gpu = 0);
std::unique_ptr<finder> make_serial_finder(const constants &c);

} // namespace seeding
