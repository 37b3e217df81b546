// How the partial results of a reduction start and combine. An algebra keeps them in `slot`s, and is itself
// the function object that merges two.
#pragma once

#include <falx/device/collective/lanes.hpp>

namespace falx::detail {

template <class T, class Op> struct with_identity {
  using value_type = T;
  using operation = Op;
  using slot = T;
  static constexpr bool has_identity = true;

  FALX_HD slot empty() const { return identity; }
  FALX_HD static slot hold(const T &value) { return value; }
  FALX_HD static T value_of(const slot &full) { return full; }
  FALX_HD static bool is_full(const slot & /*any*/) { return true; }
  FALX_HD slot operator()(const slot &a, const slot &b) const { return Op(op)(a, b); }

  Op op;
  T identity;
};

template <class T, class Op> struct without_identity {
  using value_type = T;
  using operation = Op;
  static constexpr bool has_identity = false;

  struct slot {
    FALX_HD slot() : bytes{}, full(false) {}
    FALX_HD explicit slot(const T &content) : value(content), full(true) {}
    union {
      unsigned char bytes[sizeof(T)];
      T value;
    };
    bool full;
  };

  FALX_HD slot empty() const { return {}; }
  FALX_HD static slot hold(const T &value) { return slot(value); }
  FALX_HD static T value_of(const slot &full) { return full.value; }
  FALX_HD static bool is_full(const slot &any) { return any.full; }
  FALX_HD slot operator()(const slot &a, const slot &b) const {
    return !a.full ? b : !b.full ? a : slot(Op(op)(a.value, b.value));
  }

  Op op;
};

/// The function object to give group collectives, which have a faster way for some standard ones.
template <class Algebra> FALX_HD const auto &merger(const Algebra &algebra) {
  if constexpr (reduces_natively<typename Algebra::slot, typename Algebra::operation>)
    return algebra.op;
  else
    return algebra;
}

} // namespace falx::detail
