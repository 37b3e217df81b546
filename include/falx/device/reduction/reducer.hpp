// What a kernel gets for each of its reductions.
#pragma once

#include <falx/device/basics/access.hpp>
#include <falx/device/reduction/algebra.hpp>

namespace sycl {

/// It refers to slots that the launch owns. `Variable` is what `sycl::reduction` returned.
template <class T, class BinaryOperation, int Dimensions, class Variable> class reducer {
  using slot = typename Variable::slot;
  using combiner = falx::detail::combiner;
  template <int D, combiner Which, bool Allowed = true>
  using if_scalar =
      std::enable_if_t<D == 0 && Allowed && falx::detail::combiner_of<BinaryOperation> == Which, reducer &>;
  static constexpr bool integral = std::is_integral_v<T>;
  static constexpr bool countable = integral && !std::is_same_v<T, bool>;

public:
  using value_type = T;
  using binary_operation = BinaryOperation;
  static constexpr int dimensions = Dimensions;

  reducer(const reducer &) = delete;
  reducer &operator=(const reducer &) = delete;

  template <int D = Dimensions> FALX_HD std::enable_if_t<D == 0, reducer &> combine(const T &partial) {
    variable_.add(*slots_, partial);
    return *this;
  }

  template <int D = Dimensions>
  FALX_HD std::enable_if_t<D == 1, reducer<T, BinaryOperation, 0, Variable>> operator[](std::size_t index) {
    return falx::detail::access::make<reducer<T, BinaryOperation, 0, Variable>>(variable_, slots_ + index);
  }

  template <class V = Variable> FALX_HD std::enable_if_t<V::has_identity, T> identity() const {
    return variable_.algebra.identity;
  }

  // Members rather than friends, so that they apply to the temporary that a subscript gives.
  template <int D = Dimensions> FALX_HD if_scalar<D, combiner::plus> operator+=(const T &x) {
    return combine(x);
  }
  template <int D = Dimensions> FALX_HD if_scalar<D, combiner::multiplies> operator*=(const T &x) {
    return combine(x);
  }
  template <int D = Dimensions> FALX_HD if_scalar<D, combiner::bit_and, integral> operator&=(const T &x) {
    return combine(x);
  }
  template <int D = Dimensions> FALX_HD if_scalar<D, combiner::bit_or, integral> operator|=(const T &x) {
    return combine(x);
  }
  template <int D = Dimensions> FALX_HD if_scalar<D, combiner::bit_xor, integral> operator^=(const T &x) {
    return combine(x);
  }
  template <int D = Dimensions> FALX_HD if_scalar<D, combiner::plus, countable> operator++() {
    return combine(1);
  }
  template <int D = Dimensions> FALX_HD if_scalar<D, combiner::plus, countable> operator++(int) {
    return combine(1);
  }

private:
  friend struct falx::detail::access;
  FALX_HD reducer(const Variable &variable, slot *slots) : variable_(variable), slots_(slots) {}

  const Variable &variable_;
  slot *slots_;
};

} // namespace sycl

namespace falx {

/// The reducer for what `sycl::reduction` returned, for a kernel that cannot say `auto`.
template <class Reduction>
using reducer_of = sycl::reducer<typename Reduction::value_type, typename Reduction::operation,
                                 Reduction::dimensions, std::remove_const_t<Reduction>>;

} // namespace falx
