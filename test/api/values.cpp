// The value types and the built-in functions other than math, in kernels and on the host.
#define SYCL_SIMPLE_SWIZZLES
#include <sycl/sycl.hpp>

#include <gtest/gtest.h>

#include <sstream>

namespace {

// Both at once, as in many programs: no call below may be ambiguous.
using namespace sycl;
using namespace std;

using ext::oneapi::bfloat16;
namespace experimental = ext::oneapi::experimental;

/// Remembers the line of the first check that failed.
struct checker {
  int failed_line = 0;
  int zero = 0; ///< Unknown to the compiler.

  void operator()(bool holds, int line = __builtin_LINE()) {
    if (!holds && failed_line == 0)
      failed_line = line;
  }
};

template <class Checks> void on_host_and_device(Checks checks) {
  checker host;
  checks(host);
  EXPECT_EQ(host.failed_line, 0) << "on the host";
  sycl::queue q;
  auto *device = new (malloc_host<checker>(1, q)) checker;
  q.single_task([=] { checks(*device); }).wait();
  EXPECT_EQ(device->failed_line, 0) << "on the device";
  sycl::free(device, q);
}

template <class A, class B> bool same(const A &a, const B &b) { return all(a == b); }

template <class A, class B, class = void> constexpr bool has_modulo = false;
template <class A, class B>
constexpr bool has_modulo<A, B, void_t<decltype(declval<A>() % declval<B>())>> = true;

static_assert(sizeof(float3) == 16 && alignof(float3) == 16 && alignof(double16) == 64 &&
              sizeof(mfloat3) == 12);
static_assert(is_trivially_copyable_v<half2> && is_trivially_default_constructible_v<half2>);
static_assert(has_modulo<int2, int> && !has_modulo<float2, int> && !has_modulo<int2, int4> &&
              !has_modulo<int2, mint2>);
static_assert(!is_convertible_v<float, float2> && !is_constructible_v<int4, int2, int>);
static_assert(is_assignable_v<decltype(int4().xy()), int> && !is_assignable_v<decltype(int4().xx()), int>);
static_assert(is_same_v<decltype(half() * 2), half> && is_same_v<decltype(half() * 2.0F), float>);
static_assert(is_same_v<decltype(double2() < 1), long2> && is_same_v<decltype(mdouble2() < 1), mbool2>);
static_assert(is_same_v<decltype(sycl::pow(1.0F, 2)), float> &&
              is_same_v<decltype(sycl::min<size_t>(1, 2)), size_t>);
static_assert(
    is_same_v<decltype(step<float2>(1, float2())), decltype(fract<float *>(1.0F, nullptr) * float2())>);
static_assert(vec<float, 1>{size_t{1} << 24 | 1}[0] == 0x1p24);
static_assert((int2(1, 2) * 3)[1] == 6);
static_assert(known_identity_v<sycl::bit_and<>, uchar> == 255 && known_identity_v<maximum<>, half> < -65504);
static_assert(has_known_identity_v<std::plus<>, const float> && !has_known_identity_v<sycl::bit_or<>, float>);
static_assert(is_device_copyable_v<const pair<int, tuple<float>>[2]> &&
              !is_device_copyable_v<optional<string>>);
static_assert(is_convertible_v<raw_local_ptr<int>, raw_local_ptr<const void>> &&
              !is_convertible_v<raw_local_ptr<void>, raw_local_ptr<int>> &&
              !is_constructible_v<raw_local_ptr<int>, raw_local_ptr<const int>>);
static_assert(!is_convertible_v<int *, raw_global_ptr<int>> && is_convertible_v<int *, global_ptr<int>>);

/// A program's own functions, which the built-ins of the same names must not displace.
long mix(long a, long b, long c) { return a ^ b ^ c; }
unsigned rotate(unsigned x, unsigned right) { return x >> right; }

TEST(builtins, leave_calls_on_other_types_to_the_program) {
  EXPECT_EQ(mix(1, 2, 4), 7);
  EXPECT_EQ(rotate(8U, 1), 4U);
}

TEST(vec, swizzles_read_before_they_write) {
  on_host_and_device([](checker &check) {
    int4 v = int4(1, 2, 3, 4) + check.zero;
    v.xyzw() = v.wzyx();
    check(same(v, int4(4, 3, 2, 1)));
    v.yzw() += v.xyz();
    check(same(v, int4(4, 7, 5, 3)));
    v.xxy().yz() = {8, 9};
    check(same(v.hi()++, int2(5, 3)) && same(int4(v.odd(), v.even()), int4(9, 4, 8, 6)));
    check(same(10 - v.rg(), int2(2, 1)) && same(!int2(0, 5), int2(-1, 0)));
    int memory[7] = {};
    v.zyx().store(1, memory);
    v.lo().load<access::address_space::private_space>(2, private_ptr<const int>(memory));
    check(memory[3] == 6 && memory[6] == 0 && same(v.lo(), int2(9, 8)));
    check(same(marray<int, 20>(marray<int, 19>(2), 2) << 1, 4));
  });
}

TEST(vec, conversions_round_as_asked) {
  on_host_and_device([](checker &check) {
    const long4 n = long4(16777217, -16777217, INT64_MAX, 5) + check.zero;
    check(same(n.convert<float, rounding_mode::rtz>(), float4(0x1p24, -0x1p24, 0x1.fffffep62, 5)));
    check(same(n.convert<float, rounding_mode::rtp>(), float4(16777218, -0x1p24, 0x1p63, 5)));
    check(same(n.convert<half, rounding_mode::rtn>(), half4(65504, -INFINITY, 65504, 5)));
    const double4 x = double4(1e-30, -1e-30, 1e30, 1 + 0x1p-11 + 0x1p-40) + check.zero;
    check(same(x.convert<half, rounding_mode::rtp>(), half4(0x1p-24, 0, INFINITY, 1 + 0x1p-10)));
    check(x.convert<half>().w() == 1 + 0x1p-10); // Through float it would be a tie, and 1.
  });
}

TEST(half, rounds_once_to_nearest_even) {
  on_host_and_device([](checker &check) {
    const half one = 1 + check.zero;
    check(one * 2048 + 1 == 2048 && one * 2048 + 3 == 2052 && sycl::isinf(one * 65504 + 16));
    check(sycl::fma(one * 683, half(3), half(0x1p-24)) == 2050);
    check(sycl::nextafter(one, half(0)) == 1 - 0x1p-11 && !sycl::isnormal(one / 32768));
    const bfloat16 b = 257 + check.zero;
    check(b == 256 && b + 3 == 260 && experimental::sqrt(b) == 16 && half(b) == 256);
    check(same(experimental::isnan(vec<bfloat16, 2>(b, NAN)), short2(0, -1)));
  });
}

TEST(half, the_host_converts_as_the_compiler_does) {
  const auto bits_of = [](auto narrow) { return bit_cast<uint16_t>(narrow); };
  int mistakes = 0;
  for (unsigned pattern = 0; pattern <= 0xffff; ++pattern) {
    const auto bits = static_cast<uint16_t>(pattern);
    const auto wide = bit_cast<uint32_t>(static_cast<float>(bit_cast<_Float16>(bits)));
    mistakes += bit_cast<uint32_t>(static_cast<float>(bit_cast<half>(bits))) != wide;
    // Around the tie with the next half, and then floats of every exponent.
    const float tie = (bit_cast<float>(wide) + bit_cast<half>(static_cast<uint16_t>(bits + 1))) / 2;
    for (const float value : {bit_cast<float>(wide), tie, nextafterf(tie, 0), nextafterf(tie, 2 * tie),
                              bit_cast<float>(pattern * 0x10001)})
      mistakes += bits_of(half(value)) != bits_of(static_cast<_Float16>(value));
  }
  EXPECT_EQ(mistakes, 0);
}

TEST(half, is_hashed_and_streamed_by_value) {
  EXPECT_EQ(hash<half>()(0.0F), hash<half>()(-0.0F));
  stringstream text("1.5");
  half read = 0;
  text >> read;
  EXPECT_EQ((ostringstream() << read * 3).str(), "4.5");
}

TEST(builtins, integer_functions_do_not_overflow) {
  on_host_and_device([](checker &check) {
    const long2 ends = long2(INT64_MIN, INT64_MAX) + check.zero;
    check(same(sycl::add_sat(ends, ends), ends) && same(sycl::sub_sat(ends, ends.yx()), ends));
    check(same(mad_sat(ends, long2(2), long2(1)), ends) && same(hadd(ends, ends), ends));
    check(rhadd(ends.x(), ends.y()) == 0 && same(mul_hi(ends, long2(4)), long2(-2, 1)));
    const char2 small = char2(-128, 0) + check.zero;
    check(same(clz(small), char2(0, 8)) && same(ctz(small), char2(7, 8)) && sycl::popcount(small.x()) == 1);
    check(same(sycl::rotate(small, char2(-7)), char2(1, 0)) && upsample(small.x(), uchar{1}) == -32767);
    check(abs_diff(3U + check.zero, 5U) == 2 && sycl::sub_sat(3U + check.zero, 5U) == 0);
    check(same(sycl::select(int2(1), int2(2), uint2(1, 1U << 31)), int2(1, 2)) &&
          sycl::select(1, 2, true) == 2);
    check(bitselect(1.0F, -2.0F, -0.0F) == -1 && same(sycl::clamp(int2(-5, 5), -1, 2), int2(-1, 2)));
  });
}

TEST(builtins, second_results_are_right_at_the_edges) {
  on_host_and_device([](checker &check) {
    const auto zero = static_cast<float>(check.zero);
    float2 whole;
    check(same(fract(float2(-1e-20F, INFINITY) + zero, &whole), float2(0x1.fffffep-1F, 0)) &&
          whole.x() == -1);
    check(same(sycl::modf(float2(-2.5F, -INFINITY) + zero, &whole), float2(-0.5F, 0)) && whole.x() == -2);
    int2 n;
    check(same(sycl::frexp(float2(0x1p-149F, -6) + zero, &n), float2(0.5F, -0.75F)) &&
          same(n, int2(-148, 3)));
    check(same(sycl::remquo(float2(1000, -7) + zero, float2(3, 2), &n), float2(1, 1)) &&
          same(n, int2(77, -4)));
    check(sycl::lgamma_r(float2(-0.5F, -1.5F) + zero, &n).x() > 1 && same(n, int2(-1, 1)));
    check(sycl::fmax(NAN + zero, 1) == 1 && sign(NAN + zero) == 0 && minmag(zero - 1, 2.0F) == -1);
    check(pow(2 + zero, 2) == 4 && exp(0.0) == 1 && min(check.zero, 1) == 0 && !isnan(zero));
  });
}

TEST(builtins, lengths_neither_overflow_nor_underflow) {
  on_host_and_device([](checker &check) {
    const float2 p = float2(3, 4) + check.zero;
    check(length(p * 0x1p125F) == 5 * 0x1p125F && length(p * 0x1p-149F) == 5 * 0x1p-149F);
    check(fast_distance(normalize(p * 0x1p-140F), p / 5) < 1e-6F && same(normalize(p * 0), 0));
    check(fast_distance(normalize(float2(-INFINITY, 1) + p), float2(-1, 0)) < 1e-6F);
    check(same(cross(float4(p, 0, 9), float4(0, 1, 0, 9)), float4(0, 0, 3, 0)) && dot(p, p.yx()) == 24);
  });
}

TEST(pointers, what_a_kernel_captures_is_private) {
  const array<int, 4> captured = {};
  sycl::queue q;
  int *result = malloc_host<int>(1, q);
  *result = 0;
  q.single_task([=] {
     const int *element = &captured[*result];
     *result = address_space_cast<addrspace_private, sycl::access::decorated::no>(element) == element;
   }).wait();
  EXPECT_EQ(*result, 1);
  sycl::free(result, q);
}

TEST(pointers, every_cast_succeeds_on_the_host) {
  sycl::queue().single_task([] {}).wait(); // The thread may have run it.
  float whole = 0;
  EXPECT_EQ(sycl::modf(2.5F, address_space_cast<addrspace_private, sycl::access::decorated::yes>(&whole)),
            0.5F);
  EXPECT_EQ(whole, 2);
  EXPECT_EQ((address_space_cast<addrspace_global, sycl::access::decorated::no>(&whole).get()), &whole);
}

TEST(pointers, a_buffer_on_the_host_s_stack_is_global) {
  int result = 0;
  {
    sycl::queue q;
    buffer<int> memory(&result, 1);
    q.submit([&](handler &group) {
      const accessor out(memory, group);
      group.single_task([=] { out[0] = khr::dynamic_addrspace_cast<addrspace_global>(&out[0]) != nullptr; });
    });
  }
  EXPECT_EQ(result, 1);
}

TEST(pointers, spans_and_multi_ptrs_walk_their_elements) {
  on_host_and_device([](checker &check) {
    int numbers[] = {1, 2, 3, 4};
    const sycl::span all_four(numbers);
    static_assert(decltype(all_four.subspan<1>())::extent == 3);
    const sycl::span<const int> part = all_four.subspan(1 + check.zero, 2);
    check(part.back() == 3 && *all_four.last<2>().rbegin() == 4 && sycl::as_bytes(part).size() == 8);
    auto p = khr::static_addrspace_cast<addrspace_private>(numbers + check.zero);
    ++p;
    check(*p == 2 && p[1] == 3 && p + 2 - p == 2 && p > nullptr && p == numbers + 1);
    check(experimental::cuda::ldg(&check.zero) == 0);
  });
}

} // namespace
