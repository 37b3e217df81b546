// Math, bits, packed integers and floats of 16 bits.
// RUN: %migrate %s %t | FileCheck %s
// RUN: on-mock-gpu %t/program
#include "Inputs/expect.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ bool near(double a, double b) { return fabs(a - b) < 1e-5; }

template <class T> __device__ T root(T x) { return sqrt(x); }

__global__ void math(float two, double nan) {
  // CHECK: sycl::pow(two, float(3))
  EXPECT(near(powf(two, 3), 8) && near(rsqrtf(2 * two), 0.5) && near(__expf(0), 1));
  EXPECT(near(root(two), root(2.0)) && near(__fdividef(1, two + two), 0.25) && __saturatef(two) == 1);
  EXPECT(min(-1, 1U) == 1 && max(two, 3.0) == 3 && fmin(nan, 1.0) == 1 && abs(-3) == 3);
  EXPECT(isnan(nan) && !isinf(two) && isfinite(two) && signbit(-two));
  EXPECT(__float2int_rn(two + 0.5f) == 2 && __float2int_ru(two + 0.5f) == 3 && __float2uint_rz(-two) == 0);
  EXPECT(__int2float_ru(0x1000001) == 0x1000002 && __ll2float_rd(-0x1000001) == -0x1000002 &&
         __double2float_rz(0.1) < 0.1);
  float sine = 1, cosine = 0;
  sincospif(two, &sine, &cosine);
  EXPECT(near(sine, 0) && near(cosine, 1));
}

__global__ void bits(unsigned word) {
  EXPECT(__popc(word) == 13 && __clz(word) == 3 && __ffs(word) == 4 && __ffs(0) == 0);
  EXPECT(__brev(word) == 0x1e6a2c48 && __byte_perm(word, 0xaa, 0x4013) == 0xaa785612);
  EXPECT(__umulhi(word, 256) == 0x12 && __funnelshift_l(word, 1, 8) == 0x112 && __mul24(0x1ffffff, 2) == -2);
  EXPECT(__float_as_uint(1) == 0x3f800000 && __hiloint2double(0x40000000, 0) == 2);
  EXPECT(__dp4a(word, 0x01000001U, 1U) == 0x12 + 0x78 + 1);
}

__global__ void packed(unsigned a, unsigned b) {
  // The bytes are -128, 127, -1, 1 and -1, 1, -1, 2.
  EXPECT(__vadd4(a, b) == 0x7f80fe03 && __vaddss4(a, b) == 0x807ffe03 && __vaddus4(a, b) == 0xff80ff03);
  EXPECT(__vsubus4(a, b) == 0x007e0000 && __vmaxs4(a, b) == 0xff7fff02 && __vminu2(a, b) == 0x807fff01);
  EXPECT(__vcmplts4(a, b) == 0xff0000ff && __vsetgeu4(a, b) == 0x00010100 && __vcmpeq2(a, a) == 0xffffffff);
  EXPECT(__vabs4(a) == 0x807f0101 && __vabsss4(a) == 0x7f7f0101 && __vneg4(a) == 0x808101ff &&
         __vnegss4(a) == 0x7f8101ff);
  EXPECT(__vabsdiffs4(a, b) == 0x7f7e0001 && __vsads4(a, b) == 127 + 126 + 1);
  EXPECT(__vavgu4(a, b) == 0xc040ff02 && __vhaddu4(a, b) == 0xbf40ff01 && __vavgs4(a, b) == 0xbf40ff02);
}

__global__ void halves(float three, __half *total) {
  const __half x = __float2half(three);
  const __half2 pair = __floats2half2_rn(1, three);
  EXPECT(__half2float(__hfma(x, x, x)) == 12 && __hgt(x, __low2half(pair)) && __half_as_ushort(x) == 0x4200);
  EXPECT(__high2float(__hmul2(pair, pair)) == 9 && __half22float2(pair + pair).x == 2 && __hadd(3, 6) == 4);
  EXPECT(__half22float2(__hgt2(pair, __float2half2_rn(2))).y == 1 && __low2float(__hgt2(pair, pair)) == 0);
  const __nv_bfloat16 rounded = __float2bfloat16(three + 0.001f);
  EXPECT(__bfloat162float(__hadd(rounded, rounded)) == 6);
  atomicAdd(total + 1, x);
}

int main() {
  math<<<1, 1>>>(2, NAN);
  bits<<<1, 1>>>(0x12345678);
  packed<<<1, 1>>>(0x807fff01, 0xff01ff02);
  __half *total = nullptr;
  cudaMallocHost(&total, 2 * sizeof *total);
  total[0] = total[1] = __float2half(0);
  halves<<<1, 10>>>(3, total);
  cudaDeviceSynchronize();
  EXPECT(__half2float(total[0]) == 0 && __half2float(total[1]) == 30);
  return verdict();
}
