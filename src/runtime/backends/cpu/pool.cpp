#include "backends/cpu/pool.hpp"

#include "backends/cpu/task_queue.hpp"
#include "core/support/settings.hpp"

#include <falx/api/exception.hpp>

#include <csignal>
#include <cstring>
#include <thread>

#include <pthread.h>

namespace falx::runtime::cpu {
namespace {

/// Address space only: a vectorised kernel keeps private arrays for all its lanes on the stack.
constexpr std::size_t stack_bytes = std::size_t{64} << 20;

constinit thread_local unsigned this_seat = pool::no_seat;

} // namespace

pool::pool(unsigned seats) : seats_(seats), spin_ticks_(enabled("spin") ? 200 * ticks_per_microsecond : 0) {}

void pool::add(task_queue &tasks) noexcept {
  tasks.next = task_queues_.load();
  while (!task_queues_.compare_exchange_weak(tasks.next, &tasks)) {
  }
}

void pool::start() {
  if (launched_.load(std::memory_order_acquire) == seats_)
    return;
  const std::scoped_lock lock(start_mutex_);
  for (; launched_ < seats_; ++launched_)
    launch_thread();
}

void pool::launch_thread() {
  const auto enter = [](void *argument) -> void * {
    auto &self = *static_cast<pool *>(argument);
    pthread_setname_np(pthread_self(), "falx-cpu");
    if (const unsigned seat = self.seated_++; seat == 0)
      self.stand_in();
    else
      self.work(seat);
    return nullptr;
  };

  // Signals sent to the process are for the program's own threads. Those of faults are for whoever faults.
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS, SIGPROF})
    sigdelset(&blocked, fault);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, enter, this);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  pthread_attr_destroy(&attributes);
  if (error != 0)
    fail(sycl::errc::runtime, "cannot start CPU thread %u of %u: %s; set FALX_THREADS lower", launched_ + 1,
         seats_, std::strerror(error));
}

void pool::announce(unsigned chunks) noexcept {
  announced_.notify(static_cast<int>(chunks));
  roused_.notify();
}

bool pool::serve(unsigned seat) noexcept {
  bool ran = false;
  for (task_queue *tasks = task_queues_.load(); tasks; tasks = tasks->next)
    ran |= tasks->run_chunks(seat);
  return ran;
}

bool pool::pending() const noexcept {
  for (const task_queue *tasks = task_queues_.load(); tasks; tasks = tasks->next)
    if (!tasks->reached(tasks->end()))
      return true;
  return false;
}

void pool::work(unsigned seat) noexcept {
  this_seat = seat;
  for (;;) {
    const std::uint32_t seen = announced_.generation();
    if (!serve(seat))
      announced_.wait(seen, spin_ticks_);
  }
}

// It looks in from time to time, because waking it for each launch would cost each launch a system call, and
// most are followed by a wait. Once nothing has been announced for a while it sleeps until something is.
void pool::stand_in() noexcept {
  using namespace std::chrono_literals;
  constexpr int quiet_looks = 8;
  this_seat = 0;
  for (int quiet = 0;;) {
    const std::uint32_t seen = roused_.generation();
    std::this_thread::sleep_for(seat_zero_taken_ ? 4ms : 1ms);
    if (!pending()) {
      quiet = roused_.generation() == seen ? quiet + 1 : 0;
      if (quiet >= quiet_looks)
        roused_.wait(seen, 0);
    } else if (!seat_zero_taken_.exchange(true)) {
      serve(0);
      for (std::uint64_t busy = ticks(); visitors_ == 0 && ticks() - busy <= spin_ticks_;
           __builtin_ia32_pause())
        if (serve(0))
          busy = ticks();
      seat_zero_taken_ = false;
    }
  }
}

pool::visit::visit(pool &host) noexcept : host_(host) { ++host_.visitors_; }

pool::visit::~visit() {
  if (took_seat_) {
    this_seat = no_seat;
    host_.seat_zero_taken_ = false;
  }
  --host_.visitors_;
}

unsigned pool::visit::seat() noexcept {
  if (this_seat == no_seat && !host_.seat_zero_taken_.exchange(true)) {
    took_seat_ = true;
    this_seat = 0;
  }
  return this_seat;
}

} // namespace falx::runtime::cpu
