// DPC++'s extensions for groups, launches and devices.
// builds: O2 library
// environment: MOCK_CUDA_GPUS=2
#include <sycl/sycl.hpp>

#include <sycl/ext/oneapi/experimental/ballot_group.hpp>
#include <sycl/ext/oneapi/experimental/complex/complex.hpp>
#include <sycl/ext/oneapi/experimental/fixed_size_group.hpp>
#include <sycl/ext/oneapi/experimental/group_load_store.hpp>
#include <sycl/ext/oneapi/experimental/group_sort.hpp>
#include <sycl/ext/oneapi/experimental/opportunistic_group.hpp>
#include <sycl/ext/oneapi/experimental/root_group.hpp>
#include <sycl/ext/oneapi/work_group_static.hpp>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

namespace ext = sycl::ext::oneapi::experimental;

namespace {

int bad = 0;
#define EXPECT(...) ((__VA_ARGS__) || (++bad, std::printf("line %d: want %s\n", __LINE__, #__VA_ARGS__)))

template <class F> std::error_code error_of(F &&work) {
  try {
    work();
  } catch (const sycl::exception &problem) {
    return problem.code();
  }
  return {};
}

namespace intel = sycl::ext::intel::info::device;
using sycl::aspect;

static_assert(SYCL_EXT_INTEL_DEVICE_INFO >= 6 && SYCL_EXT_ONEAPI_DEVICE_ARCHITECTURE >= 1);

/// DPC++'s queries for a device's architecture, memory, identity and peers compile and give plausible
/// answers.
void device_queries_answer() {
  using urgent = sycl::ext::oneapi::property::queue::priority_high;
  const sycl::queue queue{{urgent(), sycl::ext::intel::property::queue::immediate_command_list()}};
  EXPECT(queue.has_property<urgent>());
  sycl::device device = queue.get_device();
  EXPECT(device.get_info<sycl::ext::oneapi::info::device::num_compute_units>() ==
         device.get_info<sycl::info::device::max_compute_units>());
  const bool nvidia = device.get_backend() == sycl::backend::ext_oneapi_cuda;

  const ext::architecture architecture = device.get_info<ext::info::device::architecture>();
  EXPECT(device.ext_oneapi_architecture_is(architecture));
  EXPECT(device.ext_oneapi_architecture_is(ext::arch_category::nvidia_gpu) == nvidia);
  EXPECT(nvidia || architecture != ext::architecture::nvidia_gpu_sm_90);
  EXPECT(!device.is_cpu() || architecture != ext::architecture::intel_gpu_pvc);

  EXPECT(!nvidia ||
         (device.has(aspect::ext_intel_free_memory) && device.has(aspect::ext_intel_device_info_uuid)));
  if (device.has(aspect::ext_intel_free_memory)) {
    const std::uint64_t free = device.get_info<intel::free_memory>();
    EXPECT(free > 0 && free <= device.get_info<sycl::info::device::global_mem_size>());
  }
  if (device.has(aspect::ext_intel_device_info_uuid))
    EXPECT(device.get_info<intel::uuid>() != std::array<unsigned char, 16>{});
  if (device.has(aspect::ext_intel_pci_address))
    EXPECT(device.get_info<intel::pci_address>().find(':') != std::string::npos);
  if (device.has(aspect::ext_intel_device_id))
    device.get_info<intel::device_id>();
  if (device.has(aspect::ext_intel_memory_clock_rate))
    EXPECT(device.get_info<intel::memory_clock_rate>() > 0);
  if (device.has(aspect::ext_intel_memory_bus_width))
    EXPECT(device.get_info<intel::memory_bus_width>() > 0);
  if (device.has(aspect::ext_intel_gpu_eu_count))
    EXPECT(device.get_info<intel::gpu_eu_count>() > 0);

  for (const sycl::device &peer : device.get_platform().get_devices())
    if (peer != device &&
        device.ext_oneapi_can_access_peer(peer, sycl::ext::oneapi::peer_access::access_supported)) {
      device.ext_oneapi_enable_peer_access(peer);
      device.ext_oneapi_disable_peer_access(peer);
    }
}

void complex_numbers_compute() {
  using number = ext::complex<sycl::half>;
  sycl::buffer<number> results(3);
  sycl::queue().submit([&](sycl::handler &cgh) {
    const sycl::accessor out(results, cgh);
    cgh.single_task([=] {
      const number z(3, 4);
      out[0] = z * ext::conj(z) - sycl::half(1);
      out[1] = ext::sqrt(z);
      out[2] = ext::abs(sycl::marray<number, 2>(z, z + z))[1];
    });
  });
  const sycl::accessor got = results.get_host_access(); // DPC++ allows it.
  EXPECT(got[0] == number(24) && got[1] == number(2, 1) && got[2] == number(10));
}

/// `group_load` and `group_store` give an item adjacent elements when blocked, and elements a group apart
/// when striped.
int group_load_and_store_place_data() {
  constexpr int size = 64, each = 4, tile = size * each, count = 3 * tile;
  sycl::queue queue{sycl::property::queue::in_order()};
  int *in = sycl::malloc_device<int>(count, queue), *out = sycl::malloc_device<int>(2 * count, queue);
  std::vector<int> values(count), got(2 * count);
  std::iota(values.begin(), values.end(), 0);
  queue.copy(values.data(), in, count);

  queue.parallel_for(sycl::nd_range<1>(count / each, size), [=](sycl::nd_item<1> item) {
    const std::size_t start = item.get_group(0) * tile;
    int own[each];
    const sycl::span<int, each> span(own);
    ext::group_load(item.get_group(), in + start, span); // Blocked is the default.
    ext::group_store(item.get_group(), span, out + start, ext::properties{ext::data_placement_striped});
  });
  queue.parallel_for(sycl::nd_range<1>(count, size), [=](sycl::nd_item<1> item) {
    const sycl::sub_group lanes = item.get_sub_group();
    const std::size_t start = sycl::group_broadcast(lanes, item.get_global_id(0));
    int own;
    ext::group_load(lanes, in + start, own);
    ext::group_store(lanes, own + static_cast<int>(item.get_global_id(0)), out + count + start);
  });
  queue.copy(out, got.data(), 2 * count).wait();
  sycl::free(in, queue);
  sycl::free(out, queue);

  for (int i = 0; i < count; ++i) {
    const int transposed = i / tile * tile + i % size * each + i % tile / size;
    if (got[i] != transposed || got[count + i] != 2 * i) {
      std::printf("element %d: got %d and %d, want %d and %d\n", i, got[i], got[count + i], transposed,
                  2 * i);
      return 1;
    }
  }
  return 0;
}

struct result {
  int ballot, fixed, ticket;
};

/// Ballot, fixed-size and opportunistic groups take part in collectives, in divergent code too.
int non_uniform_groups_have_collectives() {
  constexpr int count = 256, lanes = 32;
  sycl::queue queue{sycl::property::queue::in_order()};
  result *out = sycl::malloc_device<result>(count, queue);
  int *counter = sycl::malloc_device<int>(1, queue);
  queue.fill(counter, 0, 1);
  queue.parallel_for(
      sycl::nd_range<1>(count, 64), ext::properties{ext::sub_group_size<lanes>}, [=](sycl::nd_item<1> item) {
        const int i = static_cast<int>(item.get_global_id(0));
        const auto alike = ext::get_ballot_group(item.get_sub_group(), i % 3 == 0);
        if (i % 3 == 0)
          out[i].ballot = sycl::reduce_over_group(alike, i, sycl::plus<int>());
        else
          out[i].ballot = static_cast<int>(alike.get_local_linear_range());
        out[i].fixed = sycl::inclusive_scan_over_group(ext::get_fixed_size_group<4>(item.get_sub_group()), i,
                                                       sycl::plus<int>());
        if (i % 2) { // One atomic for all the items that happen to be here together.
          const auto here = ext::this_kernel::get_opportunistic_group();
          int first = 0;
          if (here.leader())
            first = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*counter)
                        .fetch_add(here.get_local_linear_range());
          out[i].ticket = sycl::group_broadcast(here, first) + here.get_local_linear_id();
        }
      });
  std::vector<result> got(count);
  queue.copy(out, got.data(), count).wait();
  sycl::free(out, queue);
  sycl::free(counter, queue);

  std::vector<int> taken(count / 2);
  for (int i = 0; i < count; ++i) {
    int ballot = 0, fixed = 0;
    for (int other = i / lanes * lanes; other < (i / lanes + 1) * lanes; ++other) {
      ballot += i % 3 == 0 ? (other % 3 == 0) * other : other % 3 != 0;
      fixed += (other / 4 == i / 4 && other <= i) * other;
    }
    if (got[i].ballot != ballot || got[i].fixed != fixed) {
      std::printf("item %d: got %d and %d, want %d and %d\n", i, got[i].ballot, got[i].fixed, ballot, fixed);
      return 1;
    }
    if (i % 2 && (got[i].ticket < 0 || got[i].ticket >= count / 2 || taken[got[i].ticket]++)) {
      std::printf("item %d: got ticket %d, want an unused one below %d\n", i, got[i].ticket, count / 2);
      return 1;
    }
  }
  return 0;
}

namespace root {

static_assert(SYCL_EXT_ONEAPI_ROOT_GROUP >= 1);

constexpr std::size_t size = 64, rounds = 21;

// Each round, every item takes over the value of an item in the next work-group.
struct rotate {
  int *values;

  void operator()(sycl::nd_item<1> item) const {
    const ext::root_group<1> root = item.ext_oneapi_get_root_group();
    const std::size_t own = root.get_local_linear_id(), count = root.get_local_linear_range();
    int value = static_cast<int>(own);
    for (std::size_t round = 0; round < rounds; ++round) {
      values[own] = value;
      sycl::group_barrier(root);
      value = values[(own + size + 1) % count];
      sycl::group_barrier(root);
    }
    values[own] = value;
  }
  auto get(ext::properties_tag) const { return ext::properties{ext::use_root_sync}; }
};

/// A barrier of the root group orders all work-groups of a launch that keeps within `max_num_work_groups`.
int root_group_barrier_spans_the_grid() {
  sycl::queue queue{sycl::property::queue::in_order()};
  const sycl::kernel_id id = sycl::get_kernel_id<rotate>();
  const sycl::kernel kernel =
      sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(), {id}).get_kernel(id);
  const std::size_t most = kernel.ext_oneapi_get_info<ext::info::kernel_queue_specific::max_num_work_groups>(
      queue, sycl::range<1>(size), 0);
  const sycl::backend backend = queue.get_backend();
  const bool promises_more = backend == sycl::backend::cuda || backend == sycl::backend::ext_oneapi_hip;
  if (const std::size_t least = promises_more ? 2 : 1; most < least) {
    std::printf("got room for %zu work-groups, want at least %zu\n", most, least);
    return 1;
  }

  const std::size_t count = size * std::min<std::size_t>(most, 4096);
  int *values = sycl::malloc_device<int>(count, queue);
  for (int launch = 0; launch < 3; ++launch) // In a batch they would lose their promise to run all at once.
    queue.parallel_for(sycl::nd_range<1>(count, size), rotate{values});
  std::vector<int> got(count);
  queue.copy(values, got.data(), count).wait();
  sycl::free(values, queue);
  for (std::size_t i = 0; i < count; ++i)
    if (const int want = static_cast<int>((i + rounds * (size + 1)) % count); got[i] != want) {
      std::printf("item %zu of %zu: got %d, want %d\n", i, count, got[i], want);
      return 1;
    }
  return 0;
}

} // namespace root

namespace local {

using sycl::ext::oneapi::experimental::work_group_static;
static_assert(SYCL_EXT_ONEAPI_WORK_GROUP_STATIC >= 1);

constexpr int size = 64, count = 512 * size;
work_group_static<int[size]> tile;

int mirrored(sycl::nd_item<1> item, int value) {
  const std::size_t own = item.get_local_id(0);
  tile[own] = value;
  sycl::group_barrier(item.get_group());
  return tile[size - 1 - own];
}

/// A `work_group_static` variable, at namespace or block scope, is shared within a work-group and not between
/// groups.
int work_group_static_is_per_group() {
  sycl::queue queue;
  int *out = sycl::malloc_device<int>(count, queue);
  queue
      .parallel_for(sycl::nd_range<1>(count, size),
                    [=](sycl::nd_item<1> item) {
                      static work_group_static<int> base;
                      if (item.get_group().leader())
                        base = 1000 * static_cast<int>(item.get_group(0));
                      const int index = static_cast<int>(item.get_global_id(0)),
                                other = mirrored(item, index);
                      out[index] = base + other;
                    })
      .wait();
  std::vector<int> got(count);
  queue.copy(out, got.data(), count).wait();
  sycl::free(out, queue);
  for (int i = 0; i < count; ++i)
    if (const int want = i / size * 1000 + (i ^ (size - 1)); got[i] != want) {
      std::printf("item %d: got %d, want %d\n", i, got[i], want);
      return 1;
    }
  return 0;
}

} // namespace local

/// Groups within groups, and a work-group that ends in part of a sub-group.
void fragments_nest(sycl::queue &queue) {
  constexpr int count = 44;
  int *out = sycl::malloc_host<int>(3 * count, queue);
  queue
      .parallel_for(sycl::nd_range<1>(count, count), ext::properties{ext::sub_group_size<32>},
                    [=](sycl::nd_item<1> item) {
                      const int i = static_cast<int>(item.get_global_id(0));
                      const auto parity = ext::binary_partition(item.get_sub_group(), i % 2 == 0);
                      const auto thirds = ext::binary_partition(parity, i % 3 == 0);
                      out[i] = sycl::exclusive_scan_over_group(thirds, i, sycl::plus<>());
                      out[count + i] =
                          sycl::any_of_group(parity, i == 35) ? sycl::select_from_group(parity, i, 2) : -1;
                      out[2 * count + i] =
                          sycl::permute_group_by_xor(ext::chunked_partition<4>(item.get_sub_group()), i, 3);
                    })
      .wait();
  for (int i = 0; i < count; ++i) {
    int before = 0;
    for (int other = i / 32 * 32; other < i; ++other)
      before += other % 2 == i % 2 && (other % 3 == 0) == (i % 3 == 0) ? other : 0;
    EXPECT(out[i] == before && out[count + i] == (i > 32 && i % 2 != 0 ? 37 : -1) &&
           out[2 * count + i] == (i ^ 3));
  }
  sycl::free(out, queue);
}

void groups_sort_stably(sycl::queue &queue) {
  constexpr std::size_t items = 24, each = 3, count = items * each, loose = 101;
  using pairs = ext::radix_sorters::group_key_value_sorter<float, int, ext::sorting_order::descending, each>;
  const auto key_of = [](std::size_t i) { return static_cast<float>(i * 37 % 11) - 5; };
  int *out = sycl::malloc_host<int>(count + loose, queue);
  for (std::size_t i = 0; i < loose; ++i)
    out[count + i] = static_cast<int>(i * 29 % loose);
  queue
      .submit([&](sycl::handler &cgh) {
        constexpr auto scope = sycl::memory_scope::work_group;
        const std::size_t bytes =
            std::max(pairs::memory_required(scope, items),
                     ext::default_sorters::joint_sorter<>::memory_required<int>(scope, loose));
        const sycl::local_accessor<std::byte> memory(bytes, cgh);
        cgh.parallel_for(sycl::nd_range<1>(items, items), [=](sycl::nd_item<1> item) {
          const sycl::span<std::byte> scratch(&memory[0], bytes);
          const std::size_t own = item.get_local_id(0);
          float keys[each];
          int places[each];
          for (std::size_t i = 0; i < each; ++i)
            keys[i] = key_of(own * each + i), places[i] = static_cast<int>(own * each + i);
          ext::sort_key_value_over_group(
              item.get_group(), sycl::span<float, each>(keys), sycl::span<int, each>(places), pairs(scratch),
              ext::properties{ext::output_data_placement<ext::group_algorithm_data_placement::striped>});
          for (std::size_t i = 0; i < each; ++i)
            out[i * items + own] = places[i];
          ext::joint_sort(ext::group_with_scratchpad(item.get_group(), scratch), out + count,
                          out + count + loose);
        });
      })
      .wait();
  std::vector<int> want(count + loose);
  std::iota(want.begin(), want.begin() + count, 0);
  std::iota(want.begin() + count, want.end(), 0);
  std::sort(want.begin(), want.begin() + count,
            [&](int a, int b) { return std::pair(-key_of(a), a) < std::pair(-key_of(b), b); });
  EXPECT(std::equal(want.begin(), want.end(), out));
  sycl::free(out, queue);
}

void launches_keep_to_their_properties(sycl::queue &queue) {
  const auto launch = [&](std::size_t groups, std::size_t items) {
    return error_of([&] {
      queue
          .parallel_for(sycl::nd_range<1>(groups * items, items),
                        ext::properties{ext::max_work_group_size<8>, ext::use_root_sync},
                        [](sycl::nd_item<1> item) { sycl::group_barrier(item.ext_oneapi_get_root_group()); })
          .wait();
    });
  };
  EXPECT(!launch(1, 8));
  EXPECT(launch(1, 16) == sycl::errc::nd_range);
  EXPECT(launch(1 << 20, 8) == sycl::errc::nd_range);
}

void kernels_know_their_architecture(sycl::queue &queue) {
  int *answer = sycl::malloc_host<int>(1, queue);
  queue
      .single_task([=] {
        ext::if_architecture_is_ge<ext::architecture::nvidia_gpu_sm_80>([=] {
          *answer = 80;
        }).else_if_architecture_is<ext::arch_category::nvidia_gpu>([=] {
            *answer = 1;
          }).otherwise([=] { *answer = 0; });
      })
      .wait();
  const auto own = queue.get_device().get_info<ext::info::device::architecture>();
  const bool is_nvidia = queue.get_device().ext_oneapi_architecture_is(ext::arch_category::nvidia_gpu);
  EXPECT(*answer == (!is_nvidia ? 0 : own >= ext::architecture::nvidia_gpu_sm_80 ? 80 : 1));
  sycl::free(answer, queue);
}

void peers_share_memory(sycl::queue &queue) {
  sycl::device device = queue.get_device();
  for (const sycl::device &peer : queue.get_context().get_devices()) {
    if (peer == device || !device.ext_oneapi_can_access_peer(peer))
      continue;
    EXPECT(error_of([&] { device.ext_oneapi_disable_peer_access(peer); }) == sycl::errc::invalid);
    int *remote = sycl::malloc_device<int>(1, peer, queue.get_context()), got = 0;
    device.ext_oneapi_enable_peer_access(peer);
    queue.copy(remote, &got, 1, queue.single_task([=] { *remote = 7; })).wait();
    EXPECT(got == 7);
    device.ext_oneapi_disable_peer_access(peer);
    sycl::free(remote, queue);
  }
}

} // namespace

int main() {
  sycl::queue queue;
  device_queries_answer();
  complex_numbers_compute();
  fragments_nest(queue);
  groups_sort_stably(queue);
  launches_keep_to_their_properties(queue);
  kernels_know_their_architecture(queue);
  peers_share_memory(queue);
  return bad + group_load_and_store_place_data() + non_uniform_groups_have_collectives() +
             root::root_group_barrier_spans_the_grid() + local::work_group_static_is_per_group() !=
         0;
}
