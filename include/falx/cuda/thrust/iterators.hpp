// Thrust's iterators. Each knows whether it leads to the host's memory or a device's, and has a `raw` twin
// over plain pointers, which is what an algorithm's loops use.
#pragma once

#include "functional.hpp"

namespace falx::cu::algorithms {

/// The greatest among an algorithm's arguments decides where it runs.
enum class side { either, host, device };

struct fancy_iterator {};
template <class T> inline constexpr bool is_fancy = std::is_base_of_v<fancy_iterator, T>;

template <class T, class = void> inline constexpr bool is_iterator = false;
template <class T>
inline constexpr bool is_iterator<T, std::void_t<typename std::iterator_traits<T>::iterator_category>> = true;

template <class T> constexpr side side_of() {
  if constexpr (is_fancy<T>)
    return T::leads_to;
  else
    return is_iterator<T> ? side::host : side::either;
}
template <class... T> inline constexpr side side_of_all = std::max({side_of<T>()...});

template <class Iterator> auto raw(const Iterator &given) {
  if constexpr (is_fancy<Iterator>)
    return given.raw();
  else
    return given;
}

/// The arithmetic of an iterator whose place is a `Base`: a number, or another iterator.
template <class Self, class Base, class Value, class Reference> class adaptor : public fancy_iterator {
public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = Value;
  using reference = Reference;
  using pointer = void;
  using difference_type = std::ptrdiff_t;

  adaptor() = default;
  adaptor(Base place) : base_(place) {}

  const Base &base() const { return base_; }
  Reference operator[](difference_type i) const { return *(self() + i); }

  Self &operator+=(difference_type steps) { return base_ += steps, static_cast<Self &>(*this); }
  Self &operator-=(difference_type steps) { return *this += -steps; }
  Self &operator++() { return *this += 1; }
  Self &operator--() { return *this -= 1; }
  Self operator++(int) { return ++*this - 1; }
  Self operator--(int) { return --*this + 1; }
  friend Self operator+(Self at, difference_type steps) { return at += steps; }
  friend Self operator+(difference_type steps, Self at) { return at += steps; }
  friend Self operator-(Self at, difference_type steps) { return at -= steps; }

  friend difference_type operator-(const Self &a, const Self &b) {
    if constexpr (std::is_integral_v<Base>)
      return difference_type(a.base()) - difference_type(b.base());
    else
      return difference_type(a.base() - b.base());
  }
  friend bool operator==(const Self &a, const Self &b) { return a - b == 0; }
  friend bool operator!=(const Self &a, const Self &b) { return a - b != 0; }
  friend bool operator<(const Self &a, const Self &b) { return a - b < 0; }
  friend bool operator<=(const Self &a, const Self &b) { return a - b <= 0; }
  friend bool operator>(const Self &a, const Self &b) { return a - b > 0; }
  friend bool operator>=(const Self &a, const Self &b) { return a - b >= 0; }

private:
  const Self &self() const { return static_cast<const Self &>(*this); }

  Base base_{};
};

template <class... Iterators> struct zipped {
  void operator+=(std::ptrdiff_t steps) {
    std::apply([&](auto &...each) { ((each += steps), ...); }, all);
  }
  std::ptrdiff_t operator-(const zipped &other) const { return std::get<0>(all) - std::get<0>(other.all); }

  std::tuple<Iterators...> all;
};

} // namespace falx::cu::algorithms

namespace thrust {

namespace algorithms = falx::cu::algorithms;

template <class Iterator> using iterator_value_t = typename std::iterator_traits<Iterator>::value_type;
template <class Iterator> using iterator_reference_t = typename std::iterator_traits<Iterator>::reference;
template <class Iterator> struct iterator_value {
  using type = iterator_value_t<Iterator>;
};
template <class Iterator> struct iterator_difference {
  using type = std::ptrdiff_t;
};

template <class T> struct counting_iterator : algorithms::adaptor<counting_iterator<T>, T, T, T> {
  static constexpr auto leads_to = algorithms::side::either;
  counting_iterator() = default;
  explicit counting_iterator(T first) : counting_iterator::adaptor(first) {}

  T operator*() const { return this->base(); }
  counting_iterator raw() const { return *this; }
};

template <class T>
struct constant_iterator : algorithms::adaptor<constant_iterator<T>, std::ptrdiff_t, T, T> {
  static constexpr auto leads_to = algorithms::side::either;
  explicit constant_iterator(T always = {}, std::ptrdiff_t place = 0)
      : constant_iterator::adaptor(place), value(always) {}

  T operator*() const { return value; }
  constant_iterator raw() const { return *this; }

  T value;
};

struct any_assign {
  template <class T> const any_assign &operator=(const T & /*discarded*/) const { return *this; }
};

template <class = void>
struct discard_iterator : algorithms::adaptor<discard_iterator<>, std::ptrdiff_t, void, any_assign> {
  static constexpr auto leads_to = algorithms::side::either;
  discard_iterator() = default;
  explicit discard_iterator(std::ptrdiff_t place) : discard_iterator::adaptor(place) {}

  any_assign operator*() const { return {}; }
  discard_iterator raw() const { return *this; }
};

template <class Function, class Iterator>
using transformed = std::decay_t<std::invoke_result_t<Function &, iterator_value_t<Iterator> &>>;

template <class Function, class Iterator>
struct transform_iterator
    : algorithms::adaptor<transform_iterator<Function, Iterator>, Iterator, transformed<Function, Iterator>,
                          transformed<Function, Iterator>> {
  static constexpr auto leads_to = algorithms::side_of<Iterator>();
  transform_iterator() = default;
  transform_iterator(Iterator from, Function change = {})
      : transform_iterator::adaptor(from), function(change) {}

  transformed<Function, Iterator> operator*() const {
    if constexpr (std::is_reference_v<iterator_reference_t<Iterator>>) {
      return function(*this->base());
    } else {
      iterator_value_t<Iterator> element = *this->base();
      return function(element);
    }
  }
  auto raw() const { return thrust::transform_iterator(algorithms::raw(this->base()), function); }

  mutable Function function;
};
template <class Iterator, class Function>
transform_iterator(Iterator, Function) -> transform_iterator<Function, Iterator>;

template <class Elements, class Indices>
struct permutation_iterator
    : algorithms::adaptor<permutation_iterator<Elements, Indices>, Indices, iterator_value_t<Elements>,
                          iterator_reference_t<Elements>> {
  static constexpr auto leads_to = algorithms::side_of_all<Elements, Indices>;
  permutation_iterator() = default;
  permutation_iterator(Elements first, Indices places)
      : permutation_iterator::adaptor(places), elements(first) {}

  iterator_reference_t<Elements> operator*() const {
    return elements[iterator_value_t<Indices>(*this->base())];
  }
  auto raw() const {
    return thrust::permutation_iterator(algorithms::raw(elements), algorithms::raw(this->base()));
  }

  Elements elements;
};

template <class Iterator>
struct reverse_iterator : algorithms::adaptor<reverse_iterator<Iterator>, std::reverse_iterator<Iterator>,
                                              iterator_value_t<Iterator>, iterator_reference_t<Iterator>> {
  static constexpr auto leads_to = algorithms::side_of<Iterator>();
  reverse_iterator() = default;
  explicit reverse_iterator(Iterator end) : reverse_iterator::adaptor(std::reverse_iterator(end)) {}

  iterator_reference_t<Iterator> operator*() const { return *(this->base().base() - 1); }
  auto raw() const {
    return reverse_iterator<decltype(algorithms::raw(this->base().base()))>(
        algorithms::raw(this->base().base()));
  }
};

template <class Tuple> struct zip_iterator;
template <class... Each>
struct zip_iterator<tuple<Each...>>
    : algorithms::adaptor<zip_iterator<tuple<Each...>>, algorithms::zipped<Each...>,
                          tuple<iterator_value_t<Each>...>, tuple<iterator_reference_t<Each>...>> {
  static constexpr auto leads_to = algorithms::side_of_all<Each...>;
  zip_iterator() = default;
  zip_iterator(tuple<Each...> all) : zip_iterator::adaptor({all}) {}

  const tuple<Each...> &get_iterator_tuple() const { return this->base().all; }
  tuple<iterator_reference_t<Each>...> operator*() const {
    return std::apply([](const auto &...each) { return tuple<iterator_reference_t<Each>...>(*each...); },
                      this->base().all);
  }
  auto raw() const {
    return std::apply(
        [](const auto &...each) {
          return zip_iterator<tuple<decltype(algorithms::raw(each))...>>({algorithms::raw(each)...});
        },
        this->base().all);
  }
};

template <class T> auto make_counting_iterator(T first) { return counting_iterator<T>(first); }
template <class T> auto make_constant_iterator(T value, std::ptrdiff_t place = 0) {
  return constant_iterator<T>(value, place);
}
inline auto make_discard_iterator(std::ptrdiff_t place = 0) { return discard_iterator<>(place); }
template <class Iterator> auto make_reverse_iterator(Iterator end) { return reverse_iterator<Iterator>(end); }
template <class Iterator, class Function> auto make_transform_iterator(Iterator from, Function function) {
  return transform_iterator<Function, Iterator>(from, function);
}
template <class Elements, class Indices> auto make_permutation_iterator(Elements elements, Indices indices) {
  return permutation_iterator<Elements, Indices>(elements, indices);
}
template <class... Each> auto make_zip_iterator(tuple<Each...> all) {
  return zip_iterator<tuple<Each...>>(all);
}
template <class... Each> auto make_zip_iterator(Each... each) {
  return zip_iterator<tuple<Each...>>({each...});
}

} // namespace thrust
