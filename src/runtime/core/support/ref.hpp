// Counted references and per-thread free lists, which keep the allocator off the submission path.
#pragma once

#include <utility>

namespace falx::runtime {

/// The runtime's own reference to a `T`, which has `add_ref()` and `drop_ref()`. A `handle` is the user's.
template <class T> class ref {
public:
  ref() = default;
  explicit ref(T &object) noexcept : object_(&object) { object.add_ref(); }
  ref(const ref &other) noexcept : object_(other.object_) {
    if (object_)
      object_->add_ref();
  }
  ref(ref &&other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  ref &operator=(ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~ref() {
    if (object_)
      object_->drop_ref();
  }

  /// Takes over a reference that is already counted.
  static ref adopt(T *object) noexcept {
    ref result;
    result.object_ = object;
    return result;
  }
  /// Gives up the reference without uncounting it.
  T *leak() noexcept { return std::exchange(object_, nullptr); }

  T *get() const noexcept { return object_; }
  T &operator*() const noexcept { return *object_; }
  T *operator->() const noexcept { return object_; }
  explicit operator bool() const noexcept { return object_ != nullptr; }
  bool operator==(const ref &) const = default;

private:
  T *object_ = nullptr;
};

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

  static void open() noexcept {
    struct closer {
      ~closer() {
        while (list_.first)
          delete take();
        list_.room = 0;
      }
    };
    static thread_local const closer at_thread_exit;
    list_ = {nullptr, Limit, true};
  }

  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local list list_{};
};

/// An object that is made on first use and never destroyed, because static destructors may need it.
template <class T> T &immortal() {
  static T *const object = new T;
  return *object;
}

} // namespace falx::runtime
