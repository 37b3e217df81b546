// Gives each call in the source a number of its own, where there is no plugin to do that.
//
// A compiler cannot say where within a macro a call stands, nor can GCC say where within a line. But it works
// out a default template argument anew for each call, and instantiating `take` leaves a trace that the next
// call can see: the definition of a friend.
#pragma once

#if defined(FALX_FLOW_COMPILER) || defined(FALX_FLOW_NVCC)
#define FALX_CALL_NUMBER(Series) 0
#else
/// As a default template argument, the least number that no earlier call has had with this type.
#define FALX_CALL_NUMBER(Series)                                                                             \
  decltype(first_free(::falx::primitive::numbering::number<Series, 0>(), 0))::value

#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif

namespace falx::primitive::numbering {

template <class Series, int N> struct number {
  friend auto is_taken(number);
};

template <class Series, int N> struct take {
  friend auto is_taken(number<Series, N> /*which*/) {}
  static constexpr int value = N;
};

template <class Series, int N> take<Series, N> first_free(number<Series, N> from, long if_free);
template <class Series, int N, class = decltype(is_taken(number<Series, N>())),
          class Later = decltype(first_free(number<Series, N + 1>(), 0))>
Later first_free(number<Series, N> from, int if_taken);

} // namespace falx::primitive::numbering

#pragma GCC diagnostic pop
#endif
