#include "backends/cpu/task_queue.hpp"

#include "core/support/settings.hpp"

#include <cstring>

namespace falx::runtime::cpu {
namespace {

constexpr std::uint64_t chunks_per_seat = 32;
constexpr std::size_t data_capacity = std::size_t{512} << 10;

std::uint64_t grains_of(const task &work) { return (work.last - work.first - 1) / work.grain + 1; }

/// Where part `index` of `parts` nearly equal ones begins.
std::uint64_t cut(std::uint64_t total, std::uint64_t index, std::uint64_t parts) {
  return total / parts * index + (total % parts * index + parts - 1) / parts;
}

std::uint64_t chunk_edge(const task &work, std::uint64_t index, std::uint64_t chunks) {
  return index == chunks ? work.last : work.first + cut(grains_of(work), index, chunks) * work.grain;
}

/// Returns the ticks taken.
std::uint64_t run_and_note(const task &work, std::uint64_t last) {
  const std::uint64_t start = ticks();
  work.run(work.first, last);
  const std::uint64_t elapsed = ticks() - start;
  if (work.cost)
    work.cost->note(elapsed, last - work.first);
  return elapsed;
}

} // namespace

task_queue::task_queue(pool &threads)
    : pool_(threads), runs_tiny_tasks_(enabled("tiny")), shares_(threads.seats()) {
  ring_.reserve(capacity * sizeof(task));
  pool_.add(*this);
}

void task_queue::submit(task &work) {
  const std::uint64_t position = submitted_.load(std::memory_order_relaxed);
  work.tiny &= runs_tiny_tasks_;
  if (position - finished_.load() == capacity)
    wait(position);
  if (reached(position)) {
    if (work.tiny && run_now(work))
      return;
    data_used_ = 0;
  }
  pool_.start();
  keep_data(work);
  ::new (&at(position)) task(work);
  submitted_.store(position + 1);
  if (!driven_.exchange(true))
    offer_next();
}

/// A kernel that was tiny so far may not be with today's arguments, so a sample goes first. If that is slow,
/// `work` becomes the rest and the result is false.
bool task_queue::run_now(task &work) noexcept {
  if (work.cost && work.last - work.first > work.grain) {
    const std::uint64_t sample = work.first + (grains_of(work) + 7) / 8 * work.grain;
    const bool slow = run_and_note(work, sample) > tiny_ticks;
    work.first = sample;
    if (slow)
      return work.tiny = false;
  }
  run_and_note(work, work.last);
  return true;
}

void task_queue::keep_data(task &work) noexcept {
  if (work.data_bytes == 0)
    return;
  const std::size_t needed = work.data_bytes + work.data_alignment;
  if (data_used_ + needed > data_.size()) {
    wait(end());
    data_.reserve(std::max(data_capacity, needed));
    data_used_ = 0;
  }
  void *place = data_.data() + data_used_;
  std::size_t room = needed;
  work.data =
      std::memcpy(std::align(work.data_alignment, work.data_bytes, place, room), work.data, work.data_bytes);
  data_used_ += needed;
}

/// The caller has set `driven_`, or has just finished the front task.
void task_queue::offer_next() noexcept {
  for (;;) {
    const std::uint64_t position = finished_.load();
    if (position == end()) {
      // A submitter that came just before this store has left its task to us.
      driven_.store(false);
      if (position == end() || driven_.exchange(true))
        return;
      continue;
    }
    const task &front = at(position);
    const std::uint64_t chunks = std::min({grains_of(front), chunks_per_seat * pool_.seats(), count_mask});
    if (front.tiny && chunks == 1) {
      run_and_note(front, front.last);
      finish_front();
      continue;
    }
    progress_.store(0, std::memory_order_relaxed);
    offer_.store((position + 1) << count_bits | chunks);
    pool_.announce(static_cast<unsigned>(chunks));
    changed_.notify();
    return;
  }
}

void task_queue::finish_front() noexcept {
  finished_.fetch_add(1);
  changed_.notify();
}

bool task_queue::run_chunks(unsigned seat, std::uint64_t limit) noexcept {
  const tagged offer = offer_.load();
  if (offer == 0 || offer >> count_bits > limit)
    return false;
  const unsigned seats = pool_.seats();
  bool ran = false;
  for (unsigned i = 0; i < seats && offer_.load(std::memory_order_relaxed) == offer; ++i)
    ran |= run_share(offer, (seat + i) % seats);
  return ran;
}

bool task_queue::run_share(tagged offer, unsigned owner) noexcept {
  const std::uint64_t chunks = offer & count_mask, tag = offer - chunks;
  const std::uint64_t first = cut(chunks, owner, pool_.seats()),
                      size = cut(chunks, owner + 1, pool_.seats()) - first;
  std::atomic<tagged> &taken = shares_[owner].taken;

  // The task may be read only while a chunk of it is held: otherwise it can finish and be overwritten.
  const task &work = at((tag >> count_bits) - 1);
  const std::uint64_t start = ticks();
  std::uint64_t ran = 0;
  for (tagged seen = taken.load(); std::max(seen, tag) < tag + size;) {
    const tagged mine = std::max(seen, tag);
    if (!taken.compare_exchange_weak(seen, mine + 1))
      continue;
    const std::uint64_t chunk = first + (mine - tag);
    work.run(chunk_edge(work, chunk, chunks), chunk_edge(work, chunk + 1, chunks));
    seen = mine + 1;
    ++ran;
  }
  if (ran == 0)
    return false;

  const std::uint64_t report = (ticks() - start) << count_bits | ran;
  const std::uint64_t total = progress_.fetch_add(report) + report;
  if ((total & count_mask) == chunks) {
    if (work.cost)
      work.cost->note(total >> count_bits, work.last - work.first);
    offer_.store(0);
    finish_front();
    offer_next();
  }
  return true;
}

void task_queue::wait(std::uint64_t position) noexcept {
  if (reached(position))
    return;
  pool::visit visit(pool_);
  for (;;) {
    const std::uint32_t seen = changed_.generation();
    if (reached(position))
      return;
    const unsigned seat = visit.seat();
    if (seat == pool::no_seat)
      changed_.wait(seen, 0);
    else if (!run_chunks(seat, position))
      changed_.wait(seen, pool_.spin_ticks());
  }
}

} // namespace falx::runtime::cpu
