// Per-thread free lists, which keep the allocator off the submission path.
#pragma once

#include <utility>

#include <pthread.h>

namespace falx::runtime {

/// Keeps up to `Limit` spare objects for each thread, with the capacity of their vectors. `T` has a member
/// `T *next_spare`. The list has no destructor, so that static destructors can still use it.
template <class T, unsigned Limit> class spares {
public:
  static T *take() {
    list &mine = list_;
    if (!mine.first)
      return new T;
    ++mine.room;
    return std::exchange(mine.first, mine.first->next_spare);
  }

  static void give(T *object) noexcept {
    list &mine = list_;
    if (!mine.opened) [[unlikely]]
      open();
    if (mine.room == 0) {
      delete object;
      return;
    }
    --mine.room;
    object->next_spare = std::exchange(mine.first, object);
  }

private:
  struct list {
    T *first;
    unsigned room;
    bool opened;
  };

  /// A `thread_local` with a destructor would take the loader's lock, which `dlclose` holds while it waits
  /// for us.
  static void open() noexcept {
    static const pthread_key_t at_thread_exit = [] {
      pthread_key_t key;
      pthread_key_create(&key, [](void * /*value*/) {
        while (list_.first)
          delete take();
        list_.room = 0;
      });
      return key;
    }();
    pthread_setspecific(at_thread_exit, &list_);
    list_ = {nullptr, Limit, true};
  }

  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local list list_{};
};

} // namespace falx::runtime
