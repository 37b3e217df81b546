// Thrust's vectors. A device's elements are copied as bytes, and are never destroyed.
#pragma once

#include "reductions.hpp"

namespace thrust {

template <class T> class device_vector {
  template <class Iterator> using if_iterator = std::enable_if_t<algorithms::is_iterator<Iterator>, int>;

public:
  using value_type = T;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = device_ptr<T>;
  using const_pointer = device_ptr<const T>;
  using iterator = pointer;
  using const_iterator = const_pointer;
  using reference = device_reference<T>;
  using const_reference = device_reference<const T>;

  device_vector() = default;
  explicit device_vector(size_type count, const T &value = T()) { resize(count, value); }
  template <class Iterator, if_iterator<Iterator> = 0> device_vector(Iterator first, Iterator last) {
    assign(first, last);
  }
  device_vector(std::initializer_list<T> all) : device_vector(all.begin(), all.end()) {}
  device_vector(const device_vector &other) : device_vector(other.begin(), other.end()) {}
  device_vector(device_vector &&other) noexcept { swap(other); }
  template <class Other>
  device_vector(const device_vector<Other> &other) : device_vector(other.begin(), other.end()) {}
  template <class... Other>
  device_vector(const std::vector<Other...> &other) : device_vector(other.begin(), other.end()) {}
  ~device_vector() {
    if (start_)
      cudaFree(start_);
  }

  // Programs keep raw pointers across an assignment that fits.
  device_vector &operator=(const device_vector &other) {
    return this == &other ? *this : assign(other.begin(), other.end());
  }
  device_vector &operator=(device_vector &&other) noexcept { return swap(other), *this; }
  template <class... Other> device_vector &operator=(const std::vector<Other...> &other) {
    return assign(other.begin(), other.end());
  }

  template <class Iterator, if_iterator<Iterator> = 0> device_vector &assign(Iterator first, Iterator last) {
    clear();
    return insert(end(), first, last), *this;
  }
  void assign(size_type count, const T &value) { clear(), resize(count, value); }

  iterator begin() { return iterator(start_); }
  iterator end() { return begin() + size_; }
  const_iterator begin() const { return const_iterator(start_); }
  const_iterator end() const { return begin() + size_; }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }
  auto rbegin() { return thrust::make_reverse_iterator(end()); }
  auto rend() { return thrust::make_reverse_iterator(begin()); }
  pointer data() { return begin(); }
  const_pointer data() const { return begin(); }
  reference operator[](size_type i) { return begin()[i]; }
  const_reference operator[](size_type i) const { return begin()[i]; }
  reference front() { return *begin(); }
  const_reference front() const { return *begin(); }
  reference back() { return end()[-1]; }
  const_reference back() const { return end()[-1]; }

  size_type size() const { return size_; }
  size_type capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }

  void reserve(size_type count) {
    if (count > capacity_)
      reallocate(count);
  }
  void shrink_to_fit() { reallocate(size_); }
  void clear() { size_ = 0; }

  /// It doubles what it has filled, and so needs no kernel, which a source that is not CUDA could not have.
  void resize(size_type count, const T &value = T()) {
    if (count > size_) {
      make_room(count);
      T *const added = start_ + size_;
      algorithms::move_bytes(added, &value, sizeof(T));
      for (size_type done = 1, all = count - size_; done < all; done *= 2)
        algorithms::check(
            cudaMemcpy(added + done, added, std::min(done, all - done) * sizeof(T), cudaMemcpyDefault));
      algorithms::check(cudaStreamSynchronize(nullptr));
    }
    size_ = count;
  }
  void push_back(const T &value) { resize(size_ + 1, value); }
  void pop_back() { --size_; }

  template <class Iterator, if_iterator<Iterator> = 0>
  void insert(const_iterator at, Iterator first, Iterator last) {
    const device_vector tail = at == cend() ? device_vector() : copy_of(at, cend());
    const size_type kept = at - cbegin(), count = size_ + std::distance(first, last);
    device_vector old; // The range may lie in it.
    if (count > capacity_) {
      old.reallocate(std::max(count, 2 * size_));
      thrust::copy(cbegin(), at, old.begin());
      swap(old);
    }
    size_ = count;
    thrust::copy(tail.begin(), tail.end(), thrust::copy(first, last, begin() + kept));
  }
  iterator erase(const_iterator first, const_iterator last) {
    const device_vector tail = copy_of(last, cend());
    const iterator gap = begin() + (first - cbegin());
    size_ = thrust::copy(tail.begin(), tail.end(), gap) - begin();
    return gap;
  }
  iterator erase(const_iterator at) { return erase(at, at + 1); }

  void swap(device_vector &other) noexcept {
    std::swap(start_, other.start_), std::swap(size_, other.size_), std::swap(capacity_, other.capacity_);
  }

private:
  static device_vector copy_of(const_iterator first, const_iterator last, size_type room = 0) {
    device_vector made;
    made.capacity_ = std::max(room, made.size_ = last - first);
    made.start_ = thrust::device_malloc<T>(made.capacity_).get();
    thrust::copy(first, last, made.begin());
    return made;
  }

  void reallocate(size_type room) { *this = copy_of(cbegin(), cend(), room); }
  void make_room(size_type count) { reserve(count <= capacity_ ? count : std::max(count, 2 * size_)); }

  T *start_ = nullptr;
  size_type size_ = 0, capacity_ = 0;
};

template <class T, class Allocator = std::allocator<T>> class host_vector : public std::vector<T, Allocator> {
  using base = std::vector<T, Allocator>;

public:
  host_vector() = default;
  explicit host_vector(std::size_t count, const T &value = T()) : base(count, value) {}
  host_vector(std::initializer_list<T> all) : base(all) {}
  template <class Iterator, std::enable_if_t<algorithms::is_iterator<Iterator>, int> = 0>
  host_vector(Iterator first, Iterator last) {
    take(first, last);
  }
  template <class... Other>
  host_vector(const std::vector<Other...> &other) : base(other.begin(), other.end()) {}
  template <class Other> host_vector(const device_vector<Other> &other) { *this = other; }
  template <class Other> host_vector &operator=(const device_vector<Other> &other) {
    return take(other.begin(), other.end()), *this;
  }

private:
  template <class Iterator> void take(Iterator first, Iterator last) {
    this->resize(std::distance(first, last));
    thrust::copy(first, last, this->begin());
  }
};

template <class A, class B> bool operator==(const device_vector<A> &a, const device_vector<B> &b) {
  return a.size() == b.size() && thrust::equal(a.begin(), a.end(), b.begin());
}
template <class T> bool operator==(const device_vector<T> &a, const std::vector<T> &b) {
  return host_vector<T>(a) == b;
}
template <class T> bool operator==(const std::vector<T> &a, const device_vector<T> &b) { return b == a; }

} // namespace thrust
