// PTX under `on_cuda` gives what the portable code beside it gives.
#include <sycl/sycl.hpp>

#include <cstdio>

namespace {

FALX_HD unsigned swap_bytes(unsigned word) {
  if (!falx::on_cuda())
    return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
  FALX_PTX("prmt.b32 %0, %0, 0, %1;" : "+r"(word) : "n"(0x0123));
  return word;
}

FALX_HD double scale(const float *value, double factor, short extra) {
  double result = 0;
  if (falx::on_cuda())
    FALX_PTX("{ .reg .f32 x; .reg .f64 y, z; ld.f32 x, [%1]; cvt.f64.f32 y, x; cvt.rn.f64.s16 z, %3; "
             "fma.rn.f64 %0, y, %2, z; }" : "=d"(result) : "l"(value),
             "d"(factor), "h"(extra) : "memory");
  else
    result = *value * factor + extra;
  return result;
}

/// Two results, and the number of the work-group as the hardware has it.
FALX_HD void place(sycl::nd_item<1> item, float step, unsigned &group, float &twice) {
  group = item.get_group(0);
  twice = step + step;
  if (falx::on_cuda())
    FALX_PTX("mov.u32 %0, %%ctaid.x; add.f32 %1, %2, %2;" : "=r"(group), "=f"(twice) : "f"(step));
}

} // namespace

int main() {
  constexpr unsigned count = 1 << 16, group_size = 64;
  sycl::queue queue;
  auto *values = sycl::malloc_host<float>(count, queue);
  auto *results = sycl::malloc_host<double>(count, queue);
  for (unsigned i = 0; i < count; ++i)
    values[i] = float(i);
  queue
      .parallel_for(sycl::nd_range<1>(count, group_size),
                    [=] FALX_HD(sycl::nd_item<1> item) {
                      const unsigned i = item.get_global_id(0);
                      unsigned group = 0;
                      float twice = 0;
                      place(item, values[i], group, twice);
                      results[i] = scale(values + i, 0.5, -3) + swap_bytes(i) + group + twice;
                    })
      .wait();

  unsigned wrong = 0;
  for (unsigned i = 0; i < count; ++i) {
    const unsigned group = i / group_size;
    wrong += results[i] != 2.5 * i - 3 + __builtin_bswap32(i) + group;
  }
  std::printf("%u wrong\n", wrong);
  sycl::free(values, queue);
  sycl::free(results, queue);
  return wrong == 0 ? 0 : 1;
}
