// Integer intrinsics, and casts that keep the bits.
#include "migrate/rules/rule.hpp"

namespace falx::migrate {

void add_bits(rule_table &table) {
  table.rewrite("__popc __popcll", "int(sycl::popcount($0))", to_parameters);
  table.rewrite("__clz __clzll", "int(sycl::clz($0))", to_parameters);
  table.rewrite("__mulhi __umulhi __mul64hi __umul64hi", "sycl::mul_hi($0, $1)", to_parameters);
  table.rewrite("__uhadd", "sycl::hadd($0, $1)", to_parameters);
  table.rewrite("__rhadd __urhadd", "sycl::rhadd($0, $1)", to_parameters);
  table.rewrite("__sad __usad", "(unsigned(sycl::abs_diff($0, $1)) + %2)", to_parameters);

  table.rewrite("__float_as_int", "sycl::bit_cast<int>($0)", to_parameters);
  table.rewrite("__float_as_uint", "sycl::bit_cast<unsigned>($0)", to_parameters);
  table.rewrite("__int_as_float __uint_as_float", "sycl::bit_cast<float>($0)", to_parameters);
  table.rewrite("__double_as_longlong", "sycl::bit_cast<long long>($0)", to_parameters);
  table.rewrite("__longlong_as_double", "sycl::bit_cast<double>($0)", to_parameters);
  table.rewrite("__double2hiint", "int(sycl::bit_cast<long long>($0) >> 32)", to_parameters);
  table.rewrite("__double2loint", "int(sycl::bit_cast<long long>($0))", to_parameters);

  table.use_part("bits");
  table.rewrite("__hiloint2double", "sycl::bit_cast<double>(cu::joined($1, $0))");
  table.rewrite("__ffs __ffsll", "cu::first_set($0)", to_parameters);
  table.rewrite("__brev __brevll", "cu::reverse_bits($0)", to_parameters);
  table.rename("__byte_perm", "cu::permute_bytes");
  table.rewrite("__funnelshift_l", "unsigned(cu::joined($0, $1) << (%2 & 31) >> 32)");
  table.rewrite("__funnelshift_r", "unsigned(cu::joined($0, $1) >> (%2 & 31))");
  table.rename("__mul24", "cu::multiply_24<int>");
  table.rename("__umul24", "cu::multiply_24<unsigned>");
  table.rename("__dp4a", "cu::dot_bytes");
}

} // namespace falx::migrate
