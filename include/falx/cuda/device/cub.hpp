#pragma once

#include "warps.hpp"

#include <functional>

// CUB's reductions and scans over a warp or a block, under CUB's names.
// NOLINTBEGIN(readability-identifier-naming)

namespace falx::cu::cub {

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

using Sum = std::plus<>;
using Equality = std::equal_to<>;
struct Min {
  template <class A, class B> std::common_type_t<A, B> operator()(const A &a, const B &b) const {
    return b < a ? b : a;
  }
};
struct Max {
  template <class A, class B> std::common_type_t<A, B> operator()(const A &a, const B &b) const {
    return a < b ? b : a;
  }
};

inline constexpr std::plus<> add;

template <class Key, class Value> struct KeyValuePair {
  KeyValuePair() = default;
  KeyValuePair(Key key, Value value) : key(key), value(value) {}

  Key key;
  Value value;
};

/// Of equal values, that with the least key wins.
template <bool Greatest> struct arg_extreme {
  template <class Pair> Pair operator()(const Pair &a, const Pair &b) const {
    return (Greatest ? b.value > a.value : b.value < a.value) || (b.value == a.value && b.key < a.key) ? b
                                                                                                       : a;
  }
};
using ArgMin = arg_extreme<false>;
using ArgMax = arg_extreme<true>;

template <class T, int Width = warp_size> struct WarpReduce {
  static_assert((Width & (Width - 1)) == 0, "the width must be a power of two");
  struct TempStorage {};
  explicit WarpReduce(TempStorage & /*unused*/) {}

  template <class Combine> T Reduce(T value, Combine combine, int count = Width) {
    return cu::reduce_lanes(value, combine, Width, count);
  }
  T Sum(T value, int count = Width) { return Reduce(value, add, count); }
};

/// Room for one value from each warp of a block.
template <class T, int Threads> struct warp_results {
  static constexpr int warps = (Threads + warp_size - 1) / warp_size;
  T &operator[](int warp) { return reinterpret_cast<T *>(bytes)[warp]; }

  alignas(T) unsigned char bytes[warps * sizeof(T)];
};

template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1>
class BlockReduce {
public:
  using TempStorage = warp_results<T, X * Y * Z>;
  explicit BlockReduce(TempStorage &storage) : storage_(storage) {}

  /// Only the first work-item gets the result.
  template <class Combine> T Reduce(T value, Combine combine, int count = X * Y * Z) {
    const int warp = local_rank() / warp_size;
    value = cu::reduce_lanes(value, combine, warp_size, std::min(count - warp * warp_size, warp_size));
    if (lane() == 0)
      storage_[warp] = value;
    sycl::group_barrier(work_group());
    if (local_rank() == 0)
      for (int other = 1; other < TempStorage::warps && other * warp_size < count; ++other)
        value = combine(value, storage_[other]);
    return value;
  }

  template <int Items, class Combine> T Reduce(T (&values)[Items], Combine combine) {
    T value = values[0];
    for (int i = 1; i < Items; ++i)
      value = combine(value, values[i]);
    return Reduce(value, combine);
  }

  T Sum(T value, int count = X * Y * Z) { return Reduce(value, add, count); }
  template <int Items> T Sum(T (&values)[Items]) { return Reduce(values, add); }

private:
  TempStorage &storage_;
};

/// What a scan tells a work-item: the values of those before it, if there are any, and of all.
template <class T> struct prefix {
  bool exists;
  T before;
  T total;
};

/// CUB's forms of a scan, over `Team::prefix_of`. Values are single or arrays. `last` is nothing, a variable
/// for the total, or a function from the total to a value that comes before all others.
template <class T, class Team> class scans {
public:
  template <class Values, class Result, class Combine, class... Last>
  void InclusiveScan(const Values &values, Result &result, Combine combine, Last &...last) {
    scan<true>(values, result, nullptr, combine, last...);
  }
  template <class Values, class Result, class Combine, class... Last,
            std::enable_if_t<std::is_invocable_v<Combine, T, T>, int> = 0>
  void ExclusiveScan(const Values &values, Result &result, T start, Combine combine, Last &...last) {
    scan<false>(values, result, &start, combine, last...);
  }
  template <class Values, class Result, class Combine, class... Last,
            std::enable_if_t<std::is_invocable_v<Combine, T, T>, int> = 0>
  void ExclusiveScan(const Values &values, Result &result, Combine combine, Last &...last) {
    scan<false>(values, result, nullptr, combine, last...);
  }
  template <class Values, class Result, class... Last>
  void InclusiveSum(const Values &values, Result &result, Last &...last) {
    InclusiveScan(values, result, add, last...);
  }
  template <class Values, class Result, class... Last>
  void ExclusiveSum(const Values &values, Result &result, Last &...last) {
    ExclusiveScan(values, result, T(), add, last...);
  }

private:
  template <bool Inclusive, class Value, class Combine, class... Last>
  void scan(const Value &value, T &result, const T *start, Combine combine, Last &...last) {
    T one[1] = {T(value)};
    scan<Inclusive>(one, one, start, combine, last...);
    result = one[0];
  }

  template <bool Inclusive, int Items, class Combine, class... Last>
  void scan(const T (&values)[Items], T (&results)[Items], const T *start, Combine combine, Last &...last) {
    T own = values[0];
    for (int i = 1; i < Items; ++i)
      own = combine(own, values[i]);
    prefix<T> so_far = team().prefix_of(own, combine);
    (finish(so_far, combine, last), ...);
    if (start)
      prepend(so_far, combine, *start);
    for (int i = 0; i < Items; ++i) {
      const T through = so_far.exists ? T(combine(so_far.before, values[i])) : values[i];
      results[i] = Inclusive ? through : so_far.before;
      so_far = {true, through, so_far.total};
    }
  }

  template <class Combine> static void prepend(prefix<T> &so_far, Combine combine, const T &start) {
    so_far = {true, so_far.exists ? T(combine(start, so_far.before)) : start, so_far.total};
  }

  template <class Combine, class Last> void finish(prefix<T> &so_far, Combine combine, Last &last) {
    if constexpr (std::is_invocable_v<Last &, T>)
      prepend(so_far, combine,
              sycl::group_broadcast(work_group(),
                                    local_rank() < warp_size ? T(last(so_far.total)) : so_far.total));
    else
      last = so_far.total;
  }

  Team &team() { return static_cast<Team &>(*this); }
};

template <class T, int Width = warp_size> struct WarpScan : scans<T, WarpScan<T, Width>> {
  static_assert((Width & (Width - 1)) == 0, "the width must be a power of two");
  struct TempStorage {};
  explicit WarpScan(TempStorage & /*unused*/) {}

  template <class Combine> prefix<T> prefix_of(T value, Combine combine) {
    const T through = cu::scan_lanes(value, combine, Width);
    return {lane() % Width != 0, T(cu::shuffle_up(through, 1, Width)),
            T(cu::shuffle(through, Width - 1, Width))};
  }
};

template <class T, int X, BlockScanAlgorithm Algorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1>
class BlockScan : public scans<T, BlockScan<T, X, Algorithm, Y, Z>> {
public:
  using TempStorage = warp_results<T, X * Y * Z>;
  explicit BlockScan(TempStorage &storage) : storage_(storage) {}

  template <class Combine> prefix<T> prefix_of(T value, Combine combine) {
    const int warp = local_rank() / warp_size;
    const T through = cu::scan_lanes(value, combine, warp_size);
    if (lane() == warp_size - 1 || local_rank() == X * Y * Z - 1)
      storage_[warp] = through;
    sycl::group_barrier(work_group());
    prefix<T> result = {local_rank() != 0, T(cu::shuffle_up(through, 1)), storage_[0]};
    for (int other = 1; other < TempStorage::warps; ++other) {
      if (other == warp)
        result.before = lane() == 0 ? result.total : T(combine(result.total, result.before));
      result.total = combine(result.total, storage_[other]);
    }
    return result;
  }

private:
  TempStorage &storage_;
};

} // namespace falx::cu::cub

// NOLINTEND(readability-identifier-naming)
