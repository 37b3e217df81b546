// Once the kernel's event completes, sycl::stream has printed every item's line once and unbroken, negative,
// hex and float values included.
#include <sycl/sycl.hpp>

#include <cmath>
#include <cstdio>
#include <iostream>
#include <unistd.h> // only to capture standard output
constexpr int writers = 40;

int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  std::FILE *capture = std::tmpfile();
  const int saved = dup(1);
  if (!capture || saved < 0 || dup2(fileno(capture), 1) < 0)
    return std::puts("cannot capture output"), 1;

  q.submit([&](sycl::handler &h) {
     sycl::stream out(8192, 128, h);
     h.parallel_for(sycl::nd_range<1>(writers, 8), [=](sycl::nd_item<1> it) {
       const int i = it.get_global_id(0);
       out << "row " << i << ' ' << -5000000000LL - i << ' ' << -1.f - 0.25f * i << ' ';
       out << sycl::hex << unsigned(250 + i) << sycl::dec << " end" << sycl::endl;
     });
   }).wait_and_throw();
  std::cout.flush(), std::fflush(stdout);
  dup2(saved, 1);
  std::fseek(capture, 0, SEEK_SET);
  int seen[writers] = {}, bad = 0;
  for (char line[256]; std::fgets(line, sizeof line, capture);) {
    int i = -1, used = 0;
    long long big;
    float f;
    unsigned hex;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the line is checked below.
    std::sscanf(line, "row %d %lld %f %x end%n", &i, &big, &f, &hex, &used);
    if (used && line[used] == '\n' && i >= 0 && i < writers && big == -5000000000LL - i &&
        std::fabs(f + 1 + 0.25f * i) < 1e-3f && hex == 250u + i)
      ++seen[i];
    else if (bad++ < 5)
      std::printf("unexpected line: %s", line);
  }
  for (int i = 0; i < writers; ++i)
    if (seen[i] != 1 && bad++ < 10)
      std::printf("row %d: printed correctly %d times, want 1\n", i, seen[i]);
  return bad != 0;
}
