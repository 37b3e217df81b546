// The interpreter must notice what a GPU would punish. That it computes rightly is shown by all the tests
// that run on it, so only the corners that those seldom reach are here.
#include "ptx.hpp"

#include <gtest/gtest.h>

#include <cstring>

namespace {

using words = std::vector<std::uint32_t>;

/// Runs a body in which %t is the thread, %b the block, and %out the address of a word for each thread. Gives
/// what each left in %r0, by way of those words.
words run(const std::string &body, std::uint32_t threads = 1, std::uint32_t blocks = 1,
          bool starts_early = false) {
  const std::string text = R"(
    .extern .shared .align 16 .b8 dynamic[];
    .shared .align 4 .b8 fixed[8];
    .entry test(.param .u64 address) {
      .reg .b32 %r<4>, %t, %b; .reg .b64 %out, %mine; .reg .pred %p;
      ld.param.u64 %out, [address]; mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x;
      mad.lo.u32 %r0, %b, %ntid.x, %t; mad.wide.u32 %mine, %r0, 4, %out;
)" + body + "\nst.global.u32 [%mine], %r0; ret; }";
  words out(std::size_t{threads} * blocks);
  const ptx::region all{reinterpret_cast<std::uintptr_t>(out.data()), 4 * out.size()};
  std::vector<std::byte> address(sizeof all.start);
  std::memcpy(address.data(), &all.start, address.size());
  ptx::run({.code = ptx::load(text).at(0),
            .grid = {blocks, 1, 1},
            .block = {threads, 1, 1},
            .dynamic_shared_bytes = 256,
            .parameters = {address},
            .starts_early = starts_early,
            .resident_blocks = 4,
            .seed = 1,
            .find_memory = [&](std::uintptr_t where) { return all.contains(where) ? all : ptx::region(); },
            .print = {}});
  return out;
}

template <class... Shape> std::string fault_of(const std::string &body, Shape... shape) {
  try {
    run(body, shape...);
  } catch (const ptx::fault &problem) {
    return problem.what();
  }
  return "no fault";
}

void expect_fault(const std::string &found, const char *words_in_it) {
  EXPECT_NE(found.find(words_in_it), std::string::npos) << found;
}

constexpr std::uint32_t poison = 0xCDCDCDCD;

TEST(interpreter, unknown_ptx_is_refused_with_its_line) {
  expect_fault(fault_of("frob.b32 %r0, %r1;"), "unknown instruction `frob` at line 8 of the PTX, `frob.b32");
  expect_fault(fault_of("add.sat.s32 %r0, %r1, 1;"), "unknown modifier `.sat`");
  expect_fault(fault_of("mov.u32 %r0, %clock;"), "unknown name `%clock`");
}

TEST(interpreter, a_bad_access_names_its_thread_and_line) {
  expect_fault(fault_of("st.global.u32 [%mine+4], 0;", 3U), "block (0, 0, 0), thread (2, 0, 0), line 8");
  expect_fault(fault_of("ld.global.u32 %r0, [%out+2];", 2U), "is misaligned");
  expect_fault(fault_of("ld.global.v2.u32 {%r0, %r1}, [%out+4];", 4U), "is misaligned");
  expect_fault(fault_of("ld.shared.u32 %r0, [dynamic+256];"), "outside the 256 bytes of shared memory");
  expect_fault(fault_of("st.shared.u32 [fixed+-4], 0;"), "outside the 8 bytes of shared memory");
  expect_fault(fault_of(".local .b32 own[2]; st.local.u32 [own+8], 0;"),
               "outside the 8 bytes of local memory");
  expect_fault(fault_of(".local .b32 own; cvta.local.u64 %mine, own; atom.add.u32 %r0, [%mine], 1;"),
               "no atomic operations");
  expect_fault(fault_of("st.global.u32 [%out], 1; ld.global.nc.u32 %r0, [%out];"), "read-only path");
  expect_fault(fault_of("", 1U, 1U, true), "before the wait for the previous kernel");
  EXPECT_EQ(fault_of("griddepcontrol.wait;", 1U, 1U, true), "no fault");
}

TEST(interpreter, each_block_has_fresh_shared_memory) {
  EXPECT_EQ(run("ld.shared.u32 %r0, [fixed]; st.shared.u32 [fixed], 1;", 1, 2), words(2, poison));
}

TEST(interpreter, a_missing_barrier_shows) {
  const auto exchange = [](const std::string &distance, const std::string &barrier) {
    return run("mov.u32 %r1, dynamic; mad.lo.u32 %r2, %t, 4, %r1; st.shared.u32 [%r2], 7;" + barrier +
                   "xor.b32 %r2, %t, " + distance +
                   "; mad.lo.u32 %r2, %r2, 4, %r1; ld.shared.u32 %r0, [%r2];",
               64);
  };
  EXPECT_EQ(exchange("32", "bar.sync 0;"), words(64, 7));
  EXPECT_NE(exchange("32", "bar.warp.sync -1;"), words(64, 7));
  EXPECT_EQ(exchange("1", "bar.warp.sync -1;"), words(64, 7));
  EXPECT_NE(exchange("1", ""), words(64, 7));
}

TEST(interpreter, so_do_two_threads_that_use_one_word) {
  const std::string keep = "st.shared.u32 [fixed], %t; ld.shared.u32 %r0, [fixed]; sub.u32 %r0, %r0, %t;";
  EXPECT_NE(run(keep, 64, 8), words(512, 0));
}

TEST(interpreter, threads_that_have_left_are_not_awaited) {
  const std::string first_leaves = "setp.eq.u32 %p, %t, 0; @%p exit;";
  EXPECT_EQ(run(first_leaves + "bar.red.popc.u32 %r0, 0, !%p;", 40)[39], 39U);
  EXPECT_EQ(run(first_leaves + "vote.sync.ballot.b32 %r0, !%p, -1;", 3), (words{0, 6, 6}));
  EXPECT_EQ(run(first_leaves + "redux.sync.add.u32 %r0, %t, -1;", 4), (words{0, 6, 6, 6}));
  EXPECT_EQ(run(first_leaves + "shfl.sync.up.b32 %r0, %t, 1, 0, -1;", 3), (words{0, poison, 1}));
}

TEST(interpreter, a_divergent_collective_is_a_fault) {
  const std::string odd = "and.b32 %r1, %t, 1; setp.ne.u32 %p, %r1, 0;";
  expect_fault(fault_of(odd + "@%p shfl.sync.idx.b32 %r0, %t, 0, 31, -1; bar.sync 0;", 32U), "would hang");
  expect_fault(fault_of(odd + "@%p bar.warp.sync -1; @!%p vote.sync.any.pred %p, %p, -1;", 2U), "would hang");
  expect_fault(fault_of(odd + "@%p bar.sync 0; @!%p bar.sync 0;", 2U), "its warp is split");
  expect_fault(fault_of("bar.warp.sync 1;", 2U), "leaves out the thread's own lane");
  EXPECT_EQ(run(odd + "@%p redux.sync.max.u32 %r0, %t, 10; bar.sync 0;", 4), (words{0, 3, 2, 3}));
}

TEST(interpreter, threads_and_blocks_may_poll_for_each_other) {
  const std::string meet = "red.global.add.u32 [%out], 1; again: ld.volatile.global.u32 %r0, [%out];"
                           "setp.lt.u32 %p, %r0, 120; @%p bra again;";
  EXPECT_EQ(run(meet, 40, 3), words(120, 120));
}

TEST(interpreter, rare_arithmetic_is_as_the_manual_says) {
  const std::pair<const char *, std::uint32_t> cases[] = {
      {"add.rp.f32 %r0, 0f3F800000, 0f00000001;", 0x3F800001},
      {"mul.ftz.f32 %r0, 0f80000001, 0f7F000000;", 0x80000000},
      {"min.f32 %r0, 0f00000000, 0f80000000;", 0x80000000},
      {"cvt.rn.f16.f32 %r0, 0f477FF000;", 0x7C00},
      {"cvt.rz.f16.f32 %r0, 0f7F000000;", 0x7BFF},
      {"cvt.rn.f16.f32 %r0, 0f33C00000;", 2},
      {"cvt.rzi.s32.f32 %r0, 0fFF800000;", 0x80000000},
      {"cvt.rzi.s32.f32 %r0, 0f7FC00000;", 0},
      {"bfe.s32 %r0, 0x80000000, 28, 8;", 0xFFFFFFF8},
      {"prmt.b32 %r0, 0x80, 0x1200, 0x5801;", 0x12FF8000},
      {"shf.l.wrap.b32 %r0, 0x80000000, 1, 33;", 3},
      {"shl.b32 %r0, 1, 32;", 0},
      {"sub.cc.u32 %r1, 0, 1; subc.u32 %r0, 5, 1;", 3},
      {"mul.hi.s32 %r0, -2, 0x40000000;", 0xFFFFFFFF},
      {"atom.global.add.f32 %r1, [%out], 0f00000001; ld.global.u32 %r0, [%out];", 0},
  };
  for (const auto &[body, expected] : cases)
    EXPECT_EQ(run(body)[0], expected) << body;
}

} // namespace
