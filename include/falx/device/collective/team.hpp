// The few collectives from which all group algorithms are made, once for sub-groups and once for work-groups.
// They depend on neither the dimensions of a kernel nor its group object.
#pragma once

#include <falx/device/collective/on_fibers.hpp>

namespace falx::detail {

struct sub_group_team {
  static constexpr std::uint64_t fiber_key = 4;

  FALX_HD static std::uint32_t rank() noexcept { return primitive::lane(); }
  FALX_HD static std::uint32_t size() noexcept { return sub_group_size(); }
  FALX_HD static void barrier() noexcept { primitive::sub_group_barrier(); }
  FALX_HD static bool any(bool vote) noexcept { return ayes(vote) != 0; }

  template <class T> FALX_HD static T broadcast(const T &value, std::uint32_t source) {
    return shuffle<shuffle_mode::index>(value, source);
  }

  template <shuffle_mode Mode, class T> FALX_HD static T exchange(const T &value, std::uint32_t operand) {
    return shuffle<Mode>(value, operand);
  }

  /// Combines the values of the first `count` items, of which there is at least one.
  template <class T, class Op>
  FALX_HD static T reduce(const T &value, const Op &op, std::uint32_t count = size()) {
    if (!reduces_natively<T, Op> && !primitive::in_image()) {
      FALX_ON_HOST(return on_fibers<sub_group_team, T>::reduce(value, op, count);)
    }
    return reduce_lanes(value, op, count);
  }

  /// Combines `*start`, unless that is null, with the values of the items before the caller, and with its own
  /// if `Inclusive`. Unless it is null, `*total` gets the combination of the values of all items.
  template <bool Inclusive, class T, class Op>
  FALX_HD static T scan(const T &value, const Op &op, const T *start, T *total = nullptr) {
    if (!primitive::in_image()) {
      FALX_ON_HOST(return on_fibers<sub_group_team, T>::template scan<Inclusive>(value, op, start, total);)
    }
    const T within = scan_lanes(value, op);
    if (total)
      overwrite(*total, broadcast(within, size() - 1));
    return finish_scan<Inclusive>(within, op, start);
  }

  /// Takes a scan from the result of `scan_lanes` to its end.
  template <bool Inclusive, class T, class Op>
  FALX_HD static T finish_scan(const T &within, const Op &op, const T *start) {
    if constexpr (Inclusive) {
      return start ? T(op(*start, within)) : within;
    } else {
      const T before = shuffle<shuffle_mode::minus>(within, 1);
      return rank() == 0 ? *start : T(op(*start, before));
    }
  }
};

/// Each collective has two barriers. Items write `inbox` before the first; between the two, one sub-group
/// turns it into `outbox`; items read that after the second. So the next collective can start at once.
struct work_group_team : work_group_items {
  static constexpr std::uint64_t fiber_key = 5;

  FALX_HD static void barrier() noexcept { primitive::barrier(); }
  FALX_HD static bool any(bool vote) noexcept { return reduce(vote, sycl::logical_or<>()); }

  template <class T> FALX_HD static T broadcast(const T &value, std::uint32_t source) {
    T *const slot = static_cast<T *>(primitive::local_block<sizeof(T), alignof(T), broadcast_key>());
    if (rank() == source)
      overwrite(*slot, value);
    barrier();
    const T result = *slot;
    barrier();
    return result;
  }

  template <class T, class Op>
  FALX_HD static T reduce(const T &value, const Op &op, std::uint32_t count = size()) {
    if (!primitive::in_image()) {
      FALX_ON_HOST(return on_fibers<work_group_team, T>::reduce(value, op, count);)
    }
    T *const inbox = slots<T, inbox_key>();
    T *const outbox = static_cast<T *>(primitive::local_block<sizeof(T), alignof(T), result_key>());
    const std::uint32_t width = primitive::sub_group_width(), lane = primitive::lane();
    const T partial = reduce_lanes(value, op, count == size() ? sub_group_size() : lanes_among(count));
    if (lane == 0)
      overwrite(inbox[primitive::sub_group_id()], partial);
    barrier();
    if (primitive::sub_group_id() == 0) {
      const std::uint32_t partials = (count + width - 1) / width;
      T sum = inbox[lane < partials ? lane : 0];
      if (width * width < max_group_size)
        for (std::uint32_t i = lane + width; i < partials; i += width)
          overwrite<T>(sum, op(sum, inbox[i]));
      const T result = reduce_lanes(sum, op, partials < width ? partials : width);
      if (lane == 0)
        overwrite(*outbox, result);
    }
    barrier();
    return *outbox;
  }

  template <bool Inclusive, class T, class Op>
  FALX_HD static T scan(const T &value, const Op &op, const T *start, T *total = nullptr) {
    if (!primitive::in_image()) {
      FALX_ON_HOST(return on_fibers<work_group_team, T>::template scan<Inclusive>(value, op, start, total);)
    }
    T *const inbox = slots<T, inbox_key>(), *const outbox = slots<T, outbox_key>();
    const std::uint32_t index = primitive::sub_group_id(), partials = sub_group_count();
    const T within = scan_lanes(value, op);
    if (primitive::lane() == sub_group_size() - 1)
      overwrite(inbox[index], within);
    barrier();
    if (index == 0)
      scan_partials(inbox, outbox, partials, op);
    barrier();
    if (total)
      overwrite(*total, outbox[partials - 1]);
    if (index == 0)
      return sub_group_team::finish_scan<Inclusive>(within, op, start);
    const T before = start ? T(op(*start, outbox[index - 1])) : outbox[index - 1];
    return sub_group_team::finish_scan<Inclusive>(within, op, &before);
  }

private:
  enum : std::uint64_t { broadcast_key, result_key, inbox_key, outbox_key };

  /// One for each sub-group. Those have at least 4 items, and a GPU's width is known when compiling.
  template <class T, std::uint64_t Key> FALX_HD static T *slots() noexcept {
    return static_cast<T *>(primitive::on_gpu() && primitive::sub_group_width() >= 32
                                ? primitive::local_block<max_group_size / 32 * sizeof(T), alignof(T), Key>()
                                : primitive::local_block<max_group_size / 4 * sizeof(T), alignof(T), Key>());
  }

  template <class T, class Op>
  FALX_HD static void scan_partials(const T *inbox, T *outbox, std::uint32_t count, const Op &op) {
    const std::uint32_t width = primitive::sub_group_width();
    T carry = inbox[0];
    for (std::uint32_t first = 0; first < count; first += width) {
      const std::uint32_t i = first + primitive::lane();
      const T within = scan_lanes(inbox[i < count ? i : 0], op);
      const T sum = first == 0 ? within : T(op(carry, within));
      if (i < count)
        overwrite(outbox[i], sum);
      if (width * width >= max_group_size)
        break;
      overwrite(carry, shuffle<shuffle_mode::index>(sum, width - 1));
    }
  }
};

} // namespace falx::detail
