// Buffers, accessors of every kind, explicit copies and images.
#include <sycl/sycl.hpp>

#include <gtest/gtest.h>

#include <numeric>
#include <sstream>

namespace {

using namespace sycl;
using ints = std::vector<int>;

template <class Action> errc error_of(Action action) {
  try {
    action();
  } catch (const exception &error) {
    return static_cast<errc>(error.code().value());
  }
  return errc::success;
}

ints counting(int size) {
  ints values(size);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

template <class Buffer> ints contents(Buffer &data) {
  const host_accessor view(data, read_only);
  return {view.begin(), view.end()};
}

template <class Allocator> void add(queue &q, buffer<int, 1, Allocator> &data, int amount) {
  q.submit([&](handler &cgh) {
    const accessor values(data, cgh);
    cgh.parallel_for(data.get_range(), [=](item<1> it) { values[it] += amount; });
  });
}

static_assert(std::is_trivially_copyable_v<local_accessor<float, 2>> &&
              sizeof(local_accessor<float, 2>) == 16);
static_assert(std::is_trivially_destructible_v<accessor<int>>);
static_assert(std::is_same_v<sycl::cl_half4, half4>); // What accessors to images of SYCL 1.2.1 held.
static_assert(std::is_convertible_v<accessor<int>, accessor<const int>> &&
              !std::is_convertible_v<accessor<const int>, accessor<int>>);
static_assert(
    std::is_same_v<decltype(accessor(std::declval<buffer<int, 2> &>(), {1, 1}, read_only_host_task)),
                   accessor<int, 2, access_mode::read, target::host_task>>);
static_assert(
    std::is_same_v<decltype(buffer(std::declval<int *>(), range(1), property::buffer::use_host_ptr())),
                   buffer<int>>);

TEST(buffer, writes_back_only_where_it_was_told_to) {
  queue q;
  ints plain{1, 2}, constant{1, 2}, copied{1, 2}, cancelled{1, 2}, appended;
  const std::shared_ptr<int[]> shared(new int[2]{1, 2});
  {
    buffer a(plain), d(cancelled);
    buffer b(std::as_const(constant).data(), range(2));
    buffer c(copied.begin(), copied.end());
    buffer e(shared, range(2));
    c.set_final_data(std::back_inserter(appended));
    for (buffer<int> *each : {&a, &b, &c, &e})
      add(q, *each, 10);
    d.set_final_data(std::weak_ptr<int>());
    EXPECT_EQ(contents(b), (ints{11, 12}));
  }
  EXPECT_EQ(plain, (ints{11, 12}));
  EXPECT_EQ(appended, (ints{11, 12}));
  EXPECT_EQ(shared[1], 12);
  for (const ints *untouched : {&constant, &copied, &cancelled})
    EXPECT_EQ(*untouched, (ints{1, 2}));
}

TEST(buffer, bound_to_a_context_serves_any_queue_of_its_devices) {
  queue q;
  ints values{1};
  buffer data(values, property::buffer::context_bound(context(q.get_device())));
  add(q, data, 1);
  EXPECT_EQ(contents(data), ints{2});
}

TEST(buffer, reads_an_input_iterator_once) {
  std::istringstream text("4 5 6");
  buffer data(std::istream_iterator<int>{text}, std::istream_iterator<int>{});
  EXPECT_EQ(contents(data), (ints{4, 5, 6}));
}

struct counting_allocator {
  using value_type = int;
  int *allocate(std::size_t count) const { return *live += count, new int[count]; }
  void deallocate(int *memory, std::size_t count) const { *live -= count, delete[] memory; }
  std::size_t *live;
};

TEST(buffer, takes_host_memory_from_its_allocator) {
  std::size_t live = 0;
  {
    buffer<int, 1, counting_allocator> data(range(5), counting_allocator{&live});
    host_accessor(data, write_only)[4] = 1;
    EXPECT_EQ(live, 5U);
  }
  EXPECT_EQ(live, 0U);
}

TEST(buffer, shares_its_bytes_with_sub_buffers_and_reinterpretations) {
  queue q;
  ints values = counting(8), row_copy(4);
  {
    buffer whole(values.data(), range(2, 4));
    buffer row(whole, id(1, 0), range(1, 4));
    row.set_final_data(row_copy.data());
    buffer<int> flat = row.reinterpret<int, 1>();
    add(q, flat, 10);
    EXPECT_TRUE(flat.is_sub_buffer());
    EXPECT_EQ(error_of([&] { buffer(whole, id(0, 0), range(2, 2)); }), errc::invalid);
    EXPECT_EQ(error_of([&] { buffer(whole, id(SIZE_MAX, 0), range(2, 4)); }), errc::invalid);
    EXPECT_EQ(error_of([&] { buffer(row, id(0, 0), range(1, 1)); }), errc::invalid);
    EXPECT_EQ(error_of([&] { whole.reinterpret<char[5], 1>(); }), errc::invalid);
  }
  EXPECT_EQ(values, (ints{0, 1, 2, 3, 14, 15, 16, 17}));
  EXPECT_EQ(row_copy, (ints{14, 15, 16, 17}));
  EXPECT_EQ(error_of([] { buffer<int, 2>(range(SIZE_MAX / 2, 2)); }), errc::invalid);
}

TEST(accessor, a_ranged_one_is_offset_and_keeps_the_rest_despite_no_init) {
  queue q;
  ints values = counting(24);
  buffer cube(values.data(), range(2, 3, 4));
  q.submit([&](handler &cgh) {
    const accessor box(cube, cgh, range(1, 2, 2), id(1, 1, 1), write_only, no_init);
    cgh.single_task([=] {
      for (int &value : box)
        value = -1;
      box[0][1][0] = static_cast<int>(&box[id(0, 0, 1)] - box.get_pointer().get());
    });
  });
  ints expected = counting(24);
  expected[17] = expected[18] = expected[22] = -1;
  expected[21] = 18;
  EXPECT_EQ(contents(cube), expected);
  EXPECT_EQ(error_of([&] { host_accessor(cube, range(1, 1, 2), id(0, 0, 3)); }), errc::invalid);
  EXPECT_EQ(error_of([&] { accessor(cube, read_only, no_init); }), errc::invalid);
}

TEST(accessor, a_placeholder_serves_each_group_that_requires_it) {
  queue q;
  ints values{1, 2, 3};
  buffer data(values);
  const accessor tail(data, range(2), id(1));
  const auto twice = [=](id<1> i) { tail[i] *= 2; };
  for (int turn = 0; turn < 2; ++turn)
    q.submit([&](handler &cgh) { cgh.require(tail), cgh.parallel_for(2, twice); });
  EXPECT_EQ(error_of([&] { q.parallel_for(2, twice); }), errc::kernel_argument);
  const accessor on_host(data, read_write_host_task);
  q.submit([&](handler &cgh) { cgh.require(on_host), cgh.host_task([=] { on_host[0] = on_host[2] + 1; }); });
  EXPECT_EQ(contents(data), (ints{13, 8, 12}));
  EXPECT_TRUE(tail.is_placeholder());
  EXPECT_NE(tail, accessor(data, range(2), id(1)));
}

TEST(accessor, has_a_form_without_dimensions_and_the_deprecated_ones) {
  queue q;
  int total = 0, step = 3, last = 0;
  {
    buffer sum(&total, range(1)), input(&step, range(1)), output(&last, range(1));
    q.submit([&](handler &cgh) {
      const auto counter = sum.get_access<access::mode::atomic>(cgh);
      const auto amount = input.get_access<access::mode::read, access::target::constant_buffer>(cgh);
      const accessor<int, 0> one(output, cgh);
      const accessor<int, 1, access::mode::read_write, access::target::local> old(4, cgh);
      const local_accessor<int, 2> tile({2, 2}, cgh);
      cgh.parallel_for(nd_range<1>(4, 4), [=](nd_item<1> it) {
        const std::size_t i = it.get_local_id(0);
        old[i] = 10 * static_cast<int>(i);
        tile[i / 2][i % 2] = amount[0];
        group_barrier(it.get_group());
        counter[0].fetch_add(old[3 - i] + tile[id(i % 2, i / 2)]);
        if (i == 0)
          one = static_cast<int>(reinterpret_cast<std::uintptr_t>(tile.begin()) % 16 + tile.size());
      });
    });
    EXPECT_EQ(sum.get_access<access::mode::read>()[0], 72);
  }
  EXPECT_EQ(last, 4);
}

TEST(local_accessor, is_refused_only_by_a_range_kernel_that_captures_it) {
  queue q;
  const auto submit = [&](auto group) { return error_of([&] { q.submit(group).wait(); }); };
  EXPECT_EQ(submit([](handler &cgh) { cgh.single_task([one = local_accessor<int, 0>(cgh)] { one = 1; }); }),
            errc::kernel_argument);
  EXPECT_EQ(submit([](handler &cgh) { local_accessor<int>(8, cgh), cgh.single_task([] {}); }), errc::success);
  EXPECT_EQ(submit([](handler &cgh) { local_accessor<char, 2>({1ULL << 32, 1ULL << 32}, cgh); }),
            errc::memory_allocation);
}

TEST(handler, copies_and_fills_boxes_of_different_shapes) {
  queue q;
  ints values = counting(12), column(3);
  buffer grid(values.data(), range(3, 4), {property::buffer::use_host_ptr()});
  buffer<int> line(4);
  q.copy(accessor(grid, range(2, 2), id(1, 1), read_only), accessor(line, write_only));
  q.copy(accessor(grid, range(3, 1), id(0, 3), read_only), column.data()).wait();
  q.fill(accessor(grid, range(2, 3), id(1, 0)), -1);
  q.copy(std::make_shared<int>(7), accessor(grid, range(1, 1)));
  q.update_host(accessor(grid)).wait();
  EXPECT_EQ(values, (ints{7, 1, 2, 3, -1, -1, -1, 7, -1, -1, -1, 11}));
  EXPECT_EQ(contents(line), (ints{5, 6, 9, 10}));
  EXPECT_EQ(column, (ints{3, 7, 11}));
  EXPECT_EQ(error_of([&] { q.copy(accessor(grid), accessor(line)); }), errc::invalid);
}

TEST(image, converts_and_samples_on_the_host) {
  std::uint8_t pixels[2][4] = {};
  {
    unsampled_image<1> image(pixels, image_format::b8g8r8a8_unorm, range(2));
    image.get_host_access<float4>().write(1, float4(2, 0.2F, -1, 1));
  }
  EXPECT_EQ(ints(pixels[1], pixels[1] + 4), (ints{0, 51, 255, 255}));
  const auto red_at = [&](addressing_mode mode, float x) {
    const image_sampler sampler{mode, coordinate_normalization_mode::normalized, filtering_mode::linear};
    sampled_image<2> image(pixels, image_format::b8g8r8a8_unorm, sampler, range(2, 1));
    return image.get_host_access<float4>().read(float2(x, 0.5F))[0];
  };
  EXPECT_EQ(red_at(addressing_mode::clamp_to_edge, 0.625F), 0.75F);
  EXPECT_EQ(red_at(addressing_mode::repeat, 0), 0.5F);
  EXPECT_EQ(red_at(addressing_mode::mirrored_repeat, 1.25F), 1);
  EXPECT_EQ(red_at(addressing_mode::clamp, 1), 0.5F);
}

} // namespace
