// Common instructions of PTX, for devices that are not NVIDIA's. `bfe.u32` is `bfe_u32`, and `trap` is
// `trap_`.
#pragma once

#include <falx/cuda/names/integers.hpp>
#include <falx/cuda/names/memory.hpp>
#include <falx/cuda/names/reals.hpp>
#include <falx/cuda/names/warps.hpp>

namespace falx::cu::ptx {

/// An operand as the type that an instruction wants. A register keeps its bits, whatever type the source has.
template <class T> struct in {
  template <class Given> in(Given given) {
    if constexpr (std::is_integral_v<T> && std::is_integral_v<Given>)
      value = T(given);
    else
      value = __builtin_bit_cast(T, given);
  }
  operator T() const { return value; }

  T value;
};

template <class To, class T> void assign(To &to, T value) { to = in<To>(value).value; }

struct instruction_set {
  using u32 = in<uint32_t>;
  using u64 = in<uint64_t>;
  using f32 = in<float>;

  static unsigned sample; ///< It passes for any operand.

  static unsigned laneid() { return lane(); }
  static unsigned warpid() { return local_rank() / warp_size; }
  static unsigned lanemask_eq() { return 1U << lane(); }
  static unsigned lanemask_lt() { return lanemask_eq() - 1; }
  static unsigned lanemask_le() { return lanemask_lt() | lanemask_eq(); }
  static unsigned lanemask_gt() { return ~lanemask_le(); }
  static unsigned lanemask_ge() { return ~lanemask_lt(); }
  static uint64_t clock64() { return __builtin_readcyclecounter(); }
  static unsigned clock() { return unsigned(clock64()); }

  static unsigned field_mask(unsigned length) { return length % 256 >= 32 ? ~0U : (1U << length % 256) - 1; }
  static unsigned shifted_left(unsigned x, unsigned by) { return by >= 32 ? 0 : x << by; }

  /// Each bit of `table` is the result for one combination of the three inputs' bits.
  static unsigned look_up(unsigned a, unsigned b, unsigned c, unsigned table) {
    unsigned result = 0;
    for (unsigned row = 0; row < 8; ++row)
      result |= table >> row & 1 ? (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c) : 0;
    return result;
  }

  /// Unlike `__byte_perm`, a selector's fourth bit spreads the sign of its byte.
  static unsigned permuted(unsigned low, unsigned high, unsigned selector) {
    unsigned result = permute_bytes(low, high, selector);
    for (int byte = 0; byte < 4; ++byte)
      if (const unsigned whole = 0xffU << 8 * byte; selector >> 4 * byte & 8)
        result = result >> 8 * byte & 0x80 ? result | whole : result & ~whole;
    return result;
  }

#define FALX_PTX_RESULT(name, result, ...)                                                                   \
  template <class To> static void name(To &to, __VA_ARGS__) { ptx::assign(to, result); }
  FALX_PTX_RESULT(mov_u32, a.value, u32 a)
  FALX_PTX_RESULT(mov_s32, a.value, u32 a)
  FALX_PTX_RESULT(mov_b32, a.value, u32 a)
  FALX_PTX_RESULT(mov_u64, a.value, u64 a)
  FALX_PTX_RESULT(mov_b64, a.value, u64 a)
  FALX_PTX_RESULT(add_u32, a + b, u32 a, u32 b)
  FALX_PTX_RESULT(add_s32, a + b, u32 a, u32 b)
  FALX_PTX_RESULT(sub_u32, a - b, u32 a, u32 b)
  FALX_PTX_RESULT(sub_s32, a - b, u32 a, u32 b)
  FALX_PTX_RESULT(and_b32, (a & b), u32 a, u32 b)
  FALX_PTX_RESULT(or_b32, a | b, u32 a, u32 b)
  FALX_PTX_RESULT(xor_b32, a ^ b, u32 a, u32 b)
  FALX_PTX_RESULT(mul_lo_u32, (a * b), u32 a, u32 b)
  FALX_PTX_RESULT(mul_hi_u32, __umulhi(a, b), u32 a, u32 b)
  FALX_PTX_RESULT(mul_wide_u32, uint64_t(a.value) * b, u32 a, u32 b)
  FALX_PTX_RESULT(popc_b32, __popc(a), u32 a)
  FALX_PTX_RESULT(clz_b32, __clz(int(a)), u32 a)
  FALX_PTX_RESULT(brev_b32, __brev(a), u32 a)
  FALX_PTX_RESULT(bfind_u32, 31 - __clz(int(a)), u32 a)
  FALX_PTX_RESULT(bfe_u32, start % 256 >= 32 ? 0 : a >> start % 256 & field_mask(length), u32 a, u32 start,
                  u32 length)
  FALX_PTX_RESULT(bfi_b32,
                  b ^ ((b ^ shifted_left(a, start % 256)) & shifted_left(field_mask(length), start % 256)),
                  u32 a, u32 b, u32 start, u32 length)
  FALX_PTX_RESULT(lop3_b32, look_up(a, b, c, table), u32 a, u32 b, u32 c, u32 table)
  FALX_PTX_RESULT(prmt_b32, permuted(a, b, selector), u32 a, u32 b, u32 selector)
  FALX_PTX_RESULT(shf_l_wrap_b32, __funnelshift_l(a, b, by), u32 a, u32 b, u32 by)
  FALX_PTX_RESULT(shf_r_wrap_b32, __funnelshift_r(a, b, by), u32 a, u32 b, u32 by)
  FALX_PTX_RESULT(dp4a_s32_s32, __dp4a(int(a), int(b), int(sum)), u32 a, u32 b, u32 sum)
  FALX_PTX_RESULT(dp4a_u32_u32, __dp4a(a.value, b.value, sum.value), u32 a, u32 b, u32 sum)
  FALX_PTX_RESULT(activemask_b32, __activemask(), int = 0)
  FALX_PTX_RESULT(fma_rn_f32, __fmaf_rn(a, b, c), f32 a, f32 b, f32 c)
  FALX_PTX_RESULT(tanh_approx_f32, sycl::tanh(a.value), f32 a)
#define FALX_PTX_APPROXIMATE(name, result)                                                                   \
  FALX_PTX_RESULT(name##_approx_f32, result, f32 a) FALX_PTX_RESULT(name##_approx_ftz_f32, result, f32 a)
  FALX_PTX_APPROXIMATE(ex2, sycl::exp2(a.value))
  FALX_PTX_APPROXIMATE(lg2, sycl::log2(a.value))
  FALX_PTX_APPROXIMATE(rcp, 1 / a.value)
  FALX_PTX_APPROXIMATE(sqrt, sycl::sqrt(a.value))
  FALX_PTX_APPROXIMATE(rsqrt, sycl::rsqrt(a.value))
#undef FALX_PTX_APPROXIMATE

  // The address is an integer or a pointer.
#define FALX_PTX_MEMORY(type, T)                                                                             \
  FALX_PTX_RESULT(ld_global_##type, *reinterpret_cast<const T *>(at.value), u64 at)                          \
  FALX_PTX_RESULT(ld_global_nc_##type, *reinterpret_cast<const T *>(at.value), u64 at)                       \
  FALX_PTX_RESULT(ld_global_cs_##type, *reinterpret_cast<const T *>(at.value), u64 at)                       \
  FALX_PTX_RESULT(ld_global_cg_##type, __ldcg(reinterpret_cast<const T *>(at.value)), u64 at)                \
  static void st_global_##type(u64 at, in<T> value) { *reinterpret_cast<T *>(at.value) = value; }            \
  static void st_global_cg_##type(u64 at, in<T> value) { st_global_##type(at, value); }                      \
  static void st_global_cs_##type(u64 at, in<T> value) { st_global_##type(at, value); }
  FALX_PTX_MEMORY(u32, uint32_t)
  FALX_PTX_MEMORY(s32, uint32_t)
  FALX_PTX_MEMORY(b32, uint32_t)
  FALX_PTX_MEMORY(f32, float)
  FALX_PTX_MEMORY(u64, uint64_t)
  FALX_PTX_MEMORY(b64, uint64_t)
  FALX_PTX_MEMORY(f64, double)
#undef FALX_PTX_MEMORY
#undef FALX_PTX_RESULT

#ifdef SYCL_IMPLEMENTATION_FALX
  static void cp_async_ca_shared_global(u32 to, u64 from, u32 bytes, u32 read = ~0U) {
    __pipeline_memcpy_async(__cvta_shared_to_generic(to), reinterpret_cast<const void *>(from.value), bytes,
                            bytes - umin(read, bytes));
  }
  static void cp_async_cg_shared_global(u32 to, u64 from, u32 bytes, u32 read = ~0U) {
    cp_async_ca_shared_global(to, from, bytes, read);
  }
#endif
  static void cp_async_commit_group() {}
  static void cp_async_wait_group(u32 /*pending*/) {}
  static void cp_async_wait_all() {}

  static void prefetch_global_L1(u64 /*at*/) {}
  static void prefetch_global_L2(u64 /*at*/) {}
  static void membar_cta() { __threadfence_block(); }
  static void membar_gl() { __threadfence(); }
  static void membar_sys() { __threadfence_system(); }
  static void trap_() { __trap(); }
};

inline void emulate(const char *text) {
  printf("falx: only an NVIDIA GPU can run this PTX: %s\n", text);
  __trap();
}

template <class Test, class Call> CU_INLINE void emulate(const char *text, Test /*exists*/, Call call) {
  if constexpr (std::is_invocable_v<Test, instruction_set>)
    call(instruction_set());
  else
    ptx::emulate(text);
}

} // namespace falx::cu::ptx
