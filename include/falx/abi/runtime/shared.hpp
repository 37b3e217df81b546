// Objects that one side of the boundary makes and the other keeps, and the arrays that pass between them.
#pragma once

#include <falx/abi/runtime/handle.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace falx::runtime {

/// Its destructor is virtual, so the side that made the object also frees it, whichever drops the last
/// handle.
class shared {
public:
  shared() = default;
  shared(const shared &) = delete;
  shared &operator=(const shared &) = delete;
  virtual ~shared() = default;

  mutable std::uint32_t owners = 1; ///< Changed only by `retain` and `release`.
};

template <class T> struct kept final : shared {
  explicit kept(T &&given) : value(std::move(given)) {}
  T value;
};

/// Keeps a value alive, for a side that need not know its type.
template <class T> handle<shared> keep(T value) { return handle<shared>(new kept<T>(std::move(value))); }

template <class... Arguments> class callback : public shared {
public:
  virtual void operator()(Arguments... arguments) = 0;
};

template <class... Arguments, class Function>
handle<callback<Arguments...>> make_callback(Function function) {
  struct closure final : callback<Arguments...> {
    explicit closure(Function &&given) : body(std::move(given)) {}
    void operator()(Arguments... arguments) override { body(arguments...); }
    Function body;
  };
  return handle<callback<Arguments...>>(new closure(std::move(function)));
}

/// Elements that belong to someone else. As a parameter it is valid only during the call.
template <class T> struct view {
  const T *begin() const noexcept { return first; }
  const T *end() const noexcept { return first + count; }

  const T *first = nullptr;
  std::size_t count = 0;
};

/// Elements that stay for as long as the list does.
template <class T> struct list : view<T> {
  handle<shared> owner;
};

} // namespace falx::runtime
