#include "core/support/threads.hpp"

#include "core/support/core_mask.hpp"

#include <memory>
#include <vector>

#include <pthread.h>
#include <sched.h>

namespace falx::runtime {
namespace {

struct thread_start {
  const char *name;
  core_mask cores;
  std::function<void()> body;
};

void *enter_thread(void *argument) {
  const std::unique_ptr<thread_start> start(static_cast<thread_start *>(argument));
  pthread_setname_np(pthread_self(), start->name);
  // If the process has since lost all these cores, this fails and the thread stays on those of its creator.
  sched_setaffinity(0, sizeof(core_mask), start->cores.sets);
  start->body();
  return nullptr;
}

} // namespace

std::span<const unsigned> process_cores() {
  static const auto *const cores = [] {
    auto *listed = new std::vector<unsigned>;
    for (unsigned core = 0; core < core_mask::capacity; ++core)
      if (CPU_ISSET_S(core, sizeof(core_mask), mask_at_load().sets))
        listed->push_back(core);
    return listed;
  }();
  return *cores;
}

signals_blocked::signals_blocked() noexcept {
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS, SIGPROF, SIGPIPE, SIGXFSZ})
    sigdelset(&blocked, own);
  pthread_sigmask(SIG_BLOCK, &blocked, &before_);
}

signals_blocked::~signals_blocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

int start_thread(const thread_options &options, std::function<void()> body) {
  auto *start = new thread_start{options.name, {}, std::move(body)};
  for (const unsigned core : options.cores)
    CPU_SET_S(core, sizeof(core_mask), start->cores.sets);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  if (options.stack_bytes != 0)
    pthread_attr_setstacksize(&attributes, options.stack_bytes);
  const signals_blocked inherited;
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, enter_thread, start);
  pthread_attr_destroy(&attributes);
  if (error != 0)
    delete start;
  return error;
}

} // namespace falx::runtime
