// Puts the library's containers into the forms in which they cross to a program.
#pragma once

#include <falx/abi/runtime/info.hpp>

#include <cstdint>
#include <ranges>
#include <string>
#include <type_traits>
#include <vector>

namespace falx::runtime {

template <class T> view<T> view_of(const std::vector<T> &elements) noexcept {
  return {elements.data(), elements.size()};
}

template <class T> list<T> list_of(std::vector<T> elements) {
  const view<T> all = view_of(elements); // Moving a vector leaves its elements where they are.
  return {all, keep(std::move(elements))};
}

template <class T> std::uint64_t to_number(T value) noexcept {
  if constexpr (std::is_pointer_v<T>)
    return reinterpret_cast<std::uintptr_t>(value);
  else
    return static_cast<std::uint64_t>(value);
}

template <class T> answer number(T value) { return {.number = to_number(value)}; }

template <std::ranges::range Range> answer numbers(const Range &values) {
  std::vector<std::uint64_t> all;
  all.reserve(std::ranges::size(values));
  for (const auto &value : values)
    all.push_back(to_number(value));
  return {.numbers = list_of(std::move(all))};
}

inline answer text(std::string value) {
  struct holder final : shared {
    std::string contents;
    const char *start = nullptr;
  };
  auto *held = new holder;
  held->contents = std::move(value);
  held->start = held->contents.c_str();
  return {.texts = {{&held->start, 1}, handle<shared>(held)}};
}

} // namespace falx::runtime
