// CUB's device-wide algorithms. Each tells the size of its scratch space if it is given none, and else runs.
#pragma once

#include <falx/cuda/algorithms/patterns.hpp>
#include <falx/cuda/device/cub.hpp>
#include <falx/cuda/thrust/iterators.hpp>

// NOLINTBEGIN(readability-identifier-naming)

namespace falx::cu::cub {

template <class T, class = void> using CountingInputIterator = thrust::counting_iterator<T>;
template <class T, class = void> using ConstantInputIterator = thrust::constant_iterator<T>;

template <class T> struct DoubleBuffer {
  DoubleBuffer(T *current = nullptr, T *alternate = nullptr) : d_buffers{current, alternate} {}
  T *Current() const { return d_buffers[selector]; }
  T *Alternate() const { return d_buffers[selector ^ 1]; }

  T *d_buffers[2];
  int selector = 0;
};

/// Falx pools memory by itself.
struct CachingDeviceAllocator {
  explicit CachingDeviceAllocator(bool /*skips_cleanup*/ = false) {}
  static cudaError_t DeviceAllocate(void **result, std::size_t bytes, cudaStream_t = nullptr) {
    return cudaMalloc(result, bytes);
  }
  static cudaError_t DeviceFree(void *pointer) { return cudaFree(pointer); }
};

template <class Algorithm>
cudaError_t with_scratch(void *scratch, std::size_t &bytes, cudaStream_t stream, Algorithm algorithm) {
  algorithms::stream_worker counter(stream, nullptr, false), worker(stream, scratch, true);
  algorithm(counter);
  if (!scratch)
    bytes = counter.bytes_used();
  else if (bytes < counter.bytes_used())
    return cudaErrorInvalidValue;
  else
    algorithm(worker);
  return cudaPeekAtLastError();
}

#define CU_SCRATCH void *scratch, std::size_t &bytes
#define CU_COUNT std::size_t count, cudaStream_t stream = nullptr
#define CU_RUN(...) return cub::with_scratch(scratch, bytes, stream, [&](auto &worker) { __VA_ARGS__; })

using algorithms::raw, algorithms::reader, algorithms::writer, thrust::iterator_value_t;

/// The type of an output's elements, or the input's if it takes any.
template <class In, class Out>
using result_of =
    std::conditional_t<std::is_void_v<iterator_value_t<Out>>, iterator_value_t<In>, iterator_value_t<Out>>;

struct DeviceReduce {
  template <class In, class Out, class Combine, class T>
  static cudaError_t Reduce(CU_SCRATCH, In in, Out out, std::size_t count, Combine combine, T start,
                            cudaStream_t stream = nullptr) {
    using total = std::decay_t<std::invoke_result_t<Combine, T, iterator_value_t<In>>>;
    CU_RUN(algorithms::reduce<total>(worker, count, reader(raw(in)), start, combine, writer(raw(out))));
  }
  template <class In, class Out> static cudaError_t Sum(CU_SCRATCH, In in, Out out, CU_COUNT) {
    return Reduce(scratch, bytes, in, out, count, cub::Sum(), result_of<In, Out>(), stream);
  }
  template <class In, class Out> static cudaError_t Min(CU_SCRATCH, In in, Out out, CU_COUNT) {
    return Reduce(scratch, bytes, in, out, count, cub::Min(),
                  std::numeric_limits<iterator_value_t<In>>::max(), stream);
  }
  template <class In, class Out> static cudaError_t Max(CU_SCRATCH, In in, Out out, CU_COUNT) {
    return Reduce(scratch, bytes, in, out, count, cub::Max(),
                  std::numeric_limits<iterator_value_t<In>>::lowest(), stream);
  }
  template <class In, class Out> static cudaError_t ArgMin(CU_SCRATCH, In in, Out out, CU_COUNT) {
    CU_RUN(locate(worker, in, out, count, std::less<>(), std::numeric_limits<iterator_value_t<In>>::max()));
  }
  template <class In, class Out> static cudaError_t ArgMax(CU_SCRATCH, In in, Out out, CU_COUNT) {
    CU_RUN(locate(worker, in, out, count, std::greater<>(),
                  std::numeric_limits<iterator_value_t<In>>::lowest()));
  }
  template <class Keys, class KeysOut, class In, class Out, class Runs, class Combine>
  static cudaError_t ReduceByKey(CU_SCRATCH, Keys keys, KeysOut keys_out, In in, Out out, Runs runs,
                                 Combine combine, CU_COUNT) {
    CU_RUN(algorithms::reduce_runs<result_of<In, Out>>(worker, count, raw(keys), reader(raw(in)),
                                                       raw(keys_out), raw(out), std::equal_to<>(), combine,
                                                       writer(raw(runs))));
  }

private:
  template <class In, class Out, class Less, class T>
  static void locate(algorithms::stream_worker &worker, In in, Out out, std::size_t count, Less less,
                     T otherwise) {
    algorithms::find_least<T>(worker, count, reader(raw(in)), less,
                              [=, to = raw(out)](std::size_t, const auto &found) mutable {
                                using pair = iterator_value_t<Out>;
                                *to = count == 0 ? pair(1, otherwise) : pair(found.key, found.value);
                              });
  }
};

struct DeviceSegmentedReduce {
  template <class In, class Out, class Begins, class Ends, class Combine, class T>
  static cudaError_t Reduce(CU_SCRATCH, In in, Out out, std::size_t segments, Begins begins, Ends ends,
                            Combine combine, T start, cudaStream_t stream = nullptr) {
    auto body = [=, from = raw(in), to = raw(out), first = raw(begins),
                 last = raw(ends)](std::size_t segment) mutable {
      std::decay_t<std::invoke_result_t<Combine, T, iterator_value_t<In>>> total = start;
      for (std::ptrdiff_t i = first[segment]; i < std::ptrdiff_t(last[segment]); ++i)
        total = combine(total, from[i]);
      to[segment] = total;
    };
    CU_RUN(worker.each(segments, body));
  }
  template <class In, class Out, class Begins, class Ends>
  static cudaError_t Sum(CU_SCRATCH, In in, Out out, std::size_t segments, Begins begins, Ends ends,
                         cudaStream_t stream = nullptr) {
    return Reduce(scratch, bytes, in, out, segments, begins, ends, cub::Sum(), result_of<In, Out>(), stream);
  }
};

struct DeviceScan {
  template <class In, class Out, class Combine>
  static cudaError_t InclusiveScan(CU_SCRATCH, In in, Out out, Combine combine, CU_COUNT) {
    using total = std::decay_t<std::invoke_result_t<Combine, iterator_value_t<In>, iterator_value_t<In>>>;
    auto write = [to = raw(out)](std::size_t i, const total &, const total &through) mutable {
      to[i] = through;
    };
    CU_RUN(algorithms::scan<total>(worker, count, reader(raw(in)), combine, write));
  }
  template <class In, class Out, class Combine, class T>
  static cudaError_t ExclusiveScan(CU_SCRATCH, In in, Out out, Combine combine, T start, CU_COUNT) {
    using total = std::decay_t<std::invoke_result_t<Combine, T, iterator_value_t<In>>>;
    auto write = [=, to = raw(out)](std::size_t i, const total &before, const total &) mutable {
      to[i] = i == 0 ? total(start) : total(combine(start, before));
    };
    CU_RUN(algorithms::scan<total>(worker, count, reader(raw(in)), combine, write));
  }
  template <class In, class Out> static cudaError_t InclusiveSum(CU_SCRATCH, In in, Out out, CU_COUNT) {
    return InclusiveScan(scratch, bytes, in, out, cub::Sum(), count, stream);
  }
  template <class In, class Out> static cudaError_t ExclusiveSum(CU_SCRATCH, In in, Out out, CU_COUNT) {
    return ExclusiveScan(scratch, bytes, in, out, cub::Sum(), iterator_value_t<In>(), count, stream);
  }
};

/// Compares some of the bits by which a radix sort would order two numbers.
template <class Key, bool Descending> struct radix_order {
  uint64_t digits(Key key) const {
    constexpr uint64_t sign = uint64_t{1} << (8 * sizeof key - 1);
    uint64_t bits = 0;
    if (key != Key(0)) // The two zeros are equal.
      __builtin_memcpy(&bits, &key, sizeof key);
    if constexpr (!std::is_unsigned_v<Key>)
      bits = std::is_integral_v<Key> || !(bits & sign) ? bits ^ sign : ~bits;
    return first == end ? 0 : bits << (64 - end) >> (64 - end + first);
  }
  bool operator()(Key a, Key b) const { return Descending ? digits(b) < digits(a) : digits(a) < digits(b); }

  int first, end;
};

#define CU_BITS std::size_t count, int first = 0, int end = 8 * sizeof(Key), cudaStream_t stream = nullptr

// A double buffer's result is in the current one, as it may be in CUB.
#define CU_RADIX_SORTS(suffix, descending)                                                                   \
  template <class Key> static cudaError_t SortKeys##suffix(CU_SCRATCH, const Key *in, Key *out, CU_BITS) {   \
    CU_RUN(algorithms::sort<Key>(worker, count, reader(in), radix_order<Key, descending>{first, end},        \
                                 writer(out)));                                                              \
  }                                                                                                          \
  template <class Key, class Value>                                                                          \
  static cudaError_t SortPairs##suffix(CU_SCRATCH, const Key *keys, Key *keys_out, const Value *values,      \
                                       Value *values_out, CU_BITS) {                                         \
    CU_RUN(algorithms::sort_pairs(worker, count, keys, values, keys_out, values_out,                         \
                                  radix_order<Key, descending>{first, end}));                                \
  }                                                                                                          \
  template <class Key> static cudaError_t SortKeys##suffix(CU_SCRATCH, DoubleBuffer<Key> &keys, CU_BITS) {   \
    return SortKeys##suffix(scratch, bytes, keys.Current(), keys.Current(), count, first, end, stream);      \
  }                                                                                                          \
  template <class Key, class Value>                                                                          \
  static cudaError_t SortPairs##suffix(CU_SCRATCH, DoubleBuffer<Key> &keys, DoubleBuffer<Value> &values,     \
                                       CU_BITS) {                                                            \
    return SortPairs##suffix(scratch, bytes, keys.Current(), keys.Current(), values.Current(),               \
                             values.Current(), count, first, end, stream);                                   \
  }

struct DeviceRadixSort {
  CU_RADIX_SORTS(, false)
  CU_RADIX_SORTS(Descending, true)
};

struct DeviceMergeSort {
  template <class Keys, class Less>
  static cudaError_t SortKeys(CU_SCRATCH, Keys keys, std::size_t count, Less less,
                              cudaStream_t stream = nullptr) {
    CU_RUN(
        algorithms::sort<iterator_value_t<Keys>>(worker, count, reader(raw(keys)), less, writer(raw(keys))));
  }
  template <class Keys, class Values, class Less>
  static cudaError_t SortPairs(CU_SCRATCH, Keys keys, Values values, std::size_t count, Less less,
                               cudaStream_t stream = nullptr) {
    CU_RUN(algorithms::sort_pairs(worker, count, raw(keys), raw(values), raw(keys), raw(values), less));
  }
};

struct DeviceSelect {
  template <class In, class Flags, class Out, class Count>
  static cudaError_t Flagged(CU_SCRATCH, In in, Flags flags, Out out, Count kept, CU_COUNT) {
    CU_RUN(algorithms::select<iterator_value_t<In>>(worker, count, reader(raw(in)), reader(raw(flags)),
                                                    writer(raw(out)), writer(raw(kept))));
  }
  template <class In, class Out, class Count, class Test>
  static cudaError_t If(CU_SCRATCH, In in, Out out, Count kept, std::size_t count, Test test,
                        cudaStream_t stream = nullptr) {
    return Flagged(scratch, bytes, in, thrust::make_transform_iterator(in, test), out, kept, count, stream);
  }
  template <class In, class Out, class Count>
  static cudaError_t Unique(CU_SCRATCH, In in, Out out, Count kept, CU_COUNT) {
    auto is_new = [from = raw(in)](std::size_t i) mutable { return i == 0 || !(from[i - 1] == from[i]); };
    CU_RUN(algorithms::select<iterator_value_t<In>>(worker, count, reader(raw(in)), is_new, writer(raw(out)),
                                                    writer(raw(kept))));
  }
};

struct DeviceRunLengthEncode {
  template <class In, class Out, class Lengths, class Runs>
  static cudaError_t Encode(CU_SCRATCH, In in, Out out, Lengths lengths, Runs runs, CU_COUNT) {
    return DeviceReduce::ReduceByKey(scratch, bytes, in, out, thrust::constant_iterator<int>(1), lengths,
                                     runs, cub::Sum(), count, stream);
  }
};

#undef CU_RADIX_SORTS
#undef CU_BITS
#undef CU_RUN
#undef CU_COUNT
#undef CU_SCRATCH

} // namespace falx::cu::cub

#define CubDebugExit(call)                                                                                   \
  if (const cudaError_t cub_status = (call))                                                                 \
  fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(cub_status)), exit(1)

// NOLINTEND(readability-identifier-naming)
