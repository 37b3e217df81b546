// Reduction, scan and sort, from which Thrust's and CUB's algorithms are made. They read and write through
// functions of an index, and leave their results where the worker runs.
#pragma once

#include "workers.hpp"

namespace falx::cu::algorithms {

/// How many elements a turn of a loop takes.
inline constexpr std::size_t stretch = 32;

inline std::size_t stretches_in(std::size_t count) { return (count + stretch - 1) / stretch; }

template <class Iterator> auto reader(Iterator from) {
  return [from](std::size_t i) mutable ->
         typename std::iterator_traits<Iterator>::value_type { return from[i]; };
}
template <class Iterator> auto writer(Iterator to) {
  return [to](std::size_t i, const auto &value) mutable { to[i] = value; };
}

/// Neighbouring turns read neighbouring elements, so `combine` must commute.
template <class T, class Worker, class Read, class Combine>
const T *fold(Worker &worker, std::size_t count, Read read, Combine combine) {
  const std::size_t parts = Worker::is_serial ? 1 : stretches_in(count);
  T *const results = worker.template allocate<T>(parts);
  worker.each(count == 0 ? 0 : parts, [=](std::size_t part) mutable {
    T result = read(part);
    for (std::size_t i = part + parts; i < count; i += parts)
      result = combine(result, read(i));
    new (results + part) T(result);
  });
  return parts <= 1 ? results : algorithms::fold<T>(worker, parts, algorithms::reader(results), combine);
}

/// Calls `write(0, result)`.
template <class T, class Worker, class Read, class Combine, class Write>
void reduce(Worker &worker, std::size_t count, Read read, T start, Combine combine, Write write) {
  if constexpr (Worker::is_serial) {
    for (std::size_t i = 0; i < count; ++i)
      start = combine(start, read(i));
    write(0, start);
  } else {
    const T *const folded = algorithms::fold<T>(worker, count, read, combine);
    worker.each(1, [=](std::size_t) mutable { write(0, count == 0 ? start : T(combine(start, *folded))); });
  }
}

template <class T> auto inclusive_writer(T *to) {
  return [to](std::size_t i, const T & /*before*/, const T &through) { to[i] = through; };
}

/// Calls `write(i, before, through)` with what the elements before `i` combine to, which means nothing for
/// the first, and with the same through `i`. An element is read for the last time just before its own call.
template <class T, class Worker, class Read, class Combine, class Write>
void scan(Worker &worker, std::size_t count, Read read, Combine combine, Write write) {
  const std::size_t length = Worker::is_serial ? count : stretch;
  const std::size_t parts = Worker::is_serial ? count != 0 : stretches_in(count);
  T *const totals = worker.template allocate<T>(parts);
  if (parts > 1) {
    worker.each(parts - 1, [=](std::size_t part) mutable {
      T total = read(part * length);
      for (std::size_t i = 1; i < length; ++i)
        total = combine(total, read(part * length + i));
      new (totals + part) T(total);
    });
    algorithms::scan<T>(worker, parts - 1, algorithms::reader(totals), combine,
                        algorithms::inclusive_writer(totals));
  }
  worker.each(parts, [=](std::size_t part) mutable {
    std::size_t i = part * length;
    const T first = read(i);
    T through = part == 0 ? first : T(combine(totals[part - 1], first));
    write(i, part == 0 ? first : totals[part - 1], through);
    for (const std::size_t end = std::min(i + length, count); ++i < end;) {
      const T before = through;
      through = combine(before, read(i));
      write(i, before, through);
    }
  });
}

/// The least index below `count` at which `is_beyond` holds, as it then does for all later ones.
template <class Test> std::size_t bisect(std::size_t count, Test is_beyond) {
  std::size_t low = 0;
  while (low < count)
    if (const std::size_t middle = low + (count - low) / 2; is_beyond(middle))
      count = middle;
    else
      low = middle + 1;
  return low;
}

/// Merges pairs of sorted runs of `width` elements. Each turn finds where its stretch of the result begins.
template <class T, class Worker, class Less>
void merge_runs(Worker &worker, std::size_t count, std::size_t width, const T *from, T *to, Less less) {
  worker.each(stretches_in(count), [=](std::size_t part) mutable {
    const std::size_t start = part * stretch, skipped = start % (2 * width), first = start - skipped;
    const std::size_t middle = std::min(first + width, count), last = std::min(middle + width, count);
    const std::size_t least = skipped - std::min(skipped, last - middle),
                      most = std::min(skipped, middle - first);
    std::size_t left = first + least + algorithms::bisect(most - least, [&](std::size_t more) {
                         return less(from[middle + skipped - least - more - 1], from[first + least + more]);
                       });
    std::size_t right = middle + start - left;
    for (std::size_t i = start; i < std::min(start + stretch, count); ++i)
      new (to + i)
          T(left == middle || (right < last && less(from[right], from[left])) ? from[right++] : from[left++]);
  });
}

/// Stable. It has read all elements before it calls `write(i, element)` for any.
template <class T, class Worker, class Read, class Less, class Write>
void sort(Worker &worker, std::size_t count, Read read, Less less, Write write) {
  T *sorted = worker.template allocate<T>(count), *spare = worker.template allocate<T>(count);
  worker.each(stretches_in(count), [=](std::size_t part) mutable {
    for (std::size_t first = part * stretch, i = first; i < std::min(first + stretch, count); ++i) {
      const T next = read(i);
      std::size_t place = i;
      for (; place > first && less(next, sorted[place - 1]); --place)
        new (sorted + place) T(sorted[place - 1]);
      new (sorted + place) T(next);
    }
  });
  for (std::size_t width = stretch; width < count; width *= 2, std::swap(sorted, spare))
    algorithms::merge_runs(worker, count, width, sorted, spare, less);
  worker.each(count, [=](std::size_t i) mutable { write(i, sorted[i]); });
}

template <class Key, class Value> struct keyed {
  Key key;
  Value value;
};

template <class Worker, class Keys, class Values, class KeysOut, class ValuesOut, class Less>
void sort_pairs(Worker &worker, std::size_t count, Keys keys, Values values, KeysOut keys_out,
                ValuesOut values_out, Less less) {
  using pair = keyed<typename std::iterator_traits<Keys>::value_type,
                     typename std::iterator_traits<Values>::value_type>;
  algorithms::sort<pair>(
      worker, count, [=](std::size_t i) mutable { return pair{keys[i], values[i]}; },
      [=](const pair &a, const pair &b) mutable { return less(a.key, b.key); },
      [=](std::size_t i, const pair &each) mutable { keys_out[i] = each.key, values_out[i] = each.value; });
}

/// Calls `write(rank, read(i))` for each index that `keeps` holds for, and `tell(0, how many)`. The output
/// may be the input, since all is read first.
template <class T, class Worker, class Read, class Keeps, class Write, class Tell>
void select(Worker &worker, std::size_t count, Read read, Keeps keeps, Write write, Tell tell) {
  T *const kept = worker.template allocate<T>(count);
  auto *const total = worker.template allocate<std::size_t>(1);
  algorithms::scan<std::size_t>(
      worker, count, [=](std::size_t i) mutable { return std::size_t(bool(keeps(i))); }, std::plus<>(),
      [=](std::size_t i, std::size_t before, std::size_t through) mutable {
        if (through != (i == 0 ? 0 : before))
          new (kept + through - 1) T(read(i));
        if (i + 1 == count)
          *total = through;
      });
  worker.each(count + 1, [=](std::size_t i) mutable {
    if (i == count)
      tell(0, count == 0 ? 0 : *total);
    else if (i < *total)
      write(i, kept[i]);
  });
}

/// A scan that starts again wherever `begins(i)` holds. It calls `write(i, segment, before, through)`.
template <class T, class Worker, class Begins, class Read, class Combine, class Write>
void scan_segments(Worker &worker, std::size_t count, Begins begins, Read read, Combine combine,
                   Write write) {
  using counted = keyed<std::size_t, T>;
  algorithms::scan<counted>(
      worker, count, [=](std::size_t i) mutable { return counted{i != 0 && begins(i), T(read(i))}; },
      [=](const counted &a, const counted &b) mutable {
        return counted{a.key + b.key, b.key != 0 ? b.value : T(combine(a.value, b.value))};
      },
      [=](std::size_t i, const counted &before, const counted &through) mutable {
        write(i, through.key, before.value, through.value);
      });
}

/// One key and one value for each run of equal keys, and `tell(0, how many)`.
template <class T, class Worker, class Keys, class Read, class KeysOut, class ValuesOut, class Equal,
          class Combine, class Tell>
void reduce_runs(Worker &worker, std::size_t count, Keys keys, Read read, KeysOut keys_out,
                 ValuesOut values_out, Equal equal, Combine combine, Tell tell) {
  using key = typename std::iterator_traits<Keys>::value_type;
  auto begins = [=](std::size_t i) mutable { return i == 0 || !equal(keys[i - 1], keys[i]); };
  T *const totals = worker.template allocate<T>(count);
  algorithms::scan_segments<T>(worker, count, begins, read, combine,
                               [=](std::size_t i, std::size_t run, const T &, const T &through) mutable {
                                 if (i + 1 == count || begins(i + 1))
                                   new (totals + run) T(through);
                               });
  algorithms::select<key>(
      worker, count, algorithms::reader(keys), begins,
      [=](std::size_t run, const key &first) mutable {
        keys_out[run] = first, values_out[run] = totals[run];
      },
      tell);
}

/// Calls `write(0, {index, element})` for the first element that none is less than. There must be one.
template <class T, class Worker, class Read, class Less, class Write>
void find_least(Worker &worker, std::size_t count, Read read, Less less, Write write) {
  using found = keyed<std::size_t, T>;
  const found *const least = algorithms::fold<found>(
      worker, count, [=](std::size_t i) mutable { return found{i, read(i)}; },
      [=](const found &a, const found &b) mutable {
        return less(b.value, a.value) || (b.key < a.key && !less(a.value, b.value)) ? b : a;
      });
  worker.each(1, [=](std::size_t) mutable { write(0, *least); });
}

} // namespace falx::cu::algorithms
