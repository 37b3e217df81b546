// Kernels whose neighbouring items share loads give the host's results, in sizes that fill no whole block and
// in sizes that do. Each is written in another style.
// builds: O2
#include <sycl/sycl.hpp>

#include <cstdio>
#include <vector>

namespace {

constexpr int tile = 8;

class problem {
public:
  problem(sycl::queue &queue, int rows, int columns, int depth)
      : queue(queue), rows(rows), columns(columns), depth(depth), a(numbers(1)), b(numbers(2)),
        out(numbers(3)) {}
  problem(const problem &) = delete;
  problem &operator=(const problem &) = delete;
  ~problem() {
    for (int *array : {a, b, out})
      sycl::free(array, queue);
  }

  sycl::nd_range<2> tiles() const { return {sycl::range<2>(padded(rows), padded(columns)), {tile, tile}}; }
  static std::size_t padded(int size) { return (size + tile - 1) / tile * tile; }

  int product(int row, int column) const {
    int sum = 0;
    for (int k = 0; k < depth; ++k)
      sum += a[row * depth + k] * b[k * columns + column];
    return sum;
  }

  /// Also that nothing beyond the result was written.
  template <class Reference> void check(const char *name, const Reference &reference) {
    queue.wait();
    for (int i = 0; i < size(); ++i) {
      const int want = i < rows * columns ? reference(i / columns, i % columns) : number(i, 3);
      if (out[i] != want && wrong++ == 0)
        std::printf("%s, %d x %d: element %d is %d, not %d\n", name, rows, columns, i, out[i], want);
      out[i] = number(i, 3);
    }
  }

  static int number(int i, unsigned seed) { return static_cast<int>((i + 977 * seed) * 2654435761U >> 27); }

  sycl::queue &queue;
  const int rows, columns, depth;
  int *const a, *const b, *const out;
  int wrong = 0;

private:
  int size() const { return (rows + depth + tile) * (columns + depth + tile); }

  int *numbers(unsigned seed) const {
    int *array = sycl::malloc_host<int>(size(), queue);
    for (int i = 0; i < size(); ++i)
      array[i] = number(i, seed);
    return array;
  }
};

void product_in_memory(problem &p) {
  const std::size_t columns = p.columns, depth = p.depth;
  p.queue.parallel_for(sycl::range<2>(p.rows, columns), [=, a = p.a, b = p.b, out = p.out](sycl::id<2> at) {
    for (std::size_t k = 0; k < depth; ++k)
      out[at[0] * columns + at[1]] += a[at[0] * depth + k] * b[k * columns + at[1]];
  });
  p.check("product in memory", [&](int row, int column) {
    return problem::number(row * p.columns + column, 3) + p.product(row, column);
  });
}

void product_as_ported(problem &p) {
  const unsigned rows = p.rows, columns = p.columns, depth = p.depth;
  const sycl::nd_range<3> grid({1, problem::padded(p.rows), problem::padded(p.columns)}, {1, tile, tile});
  p.queue.parallel_for(grid, [=, a = p.a, b = p.b, out = p.out](sycl::nd_item<3> item) {
    const unsigned row = item.get_group(1) * tile + item.get_local_id(1);
    const unsigned column = item.get_group(2) * item.get_local_range(2) + item.get_local_id(2);
    if (row < rows && column < columns) {
      int sum = 0;
      for (unsigned k = 0; k < depth; ++k)
        sum += a[row * depth + k] * b[k * columns + column];
      out[row * columns + column] = sum;
    }
  });
  p.check("product as ported", [&](int row, int column) { return p.product(row, column); });
}

void product_in_guarded_tiles(problem &p) {
  const int rows = p.rows, columns = p.columns, depth = p.depth;
  p.queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<int, 2> left({tile, tile}, handler), right({tile, tile}, handler);
    handler.parallel_for(p.tiles(), [=, a = p.a, b = p.b, out = p.out](sycl::nd_item<2> item) {
      const int row = item.get_global_id(0), column = item.get_global_id(1);
      const int y = item.get_local_id(0), x = item.get_local_id(1);
      int sum = 0;
      for (int base = 0; base < depth; base += tile) {
        if (row < rows && base + x < depth)
          left[y][x] = a[row * depth + base + x];
        else
          left[y][x] = 0;
        right[y][x] = base + y < depth && column < columns ? b[(base + y) * columns + column] : 0;
        sycl::group_barrier(item.get_group());
        for (int k = 0; k < tile; ++k)
          sum += left[y][k] * right[k][x];
        sycl::group_barrier(item.get_group());
      }
      if (row < rows && column < columns)
        out[row * columns + column] = sum;
    });
  });
  p.check("guarded tiles", [&](int row, int column) { return p.product(row, column); });
}

int blur(const int *image, const int *weights, int rows, int columns, int row, int column, int radius) {
  int sum = 0;
  for (int y = -radius; y <= radius; ++y)
    for (int x = -radius; x <= radius; ++x)
      if (row + y >= 0 && row + y < rows && column + x >= 0 && column + x < columns)
        sum +=
            weights[(y + radius) * (2 * radius + 1) + x + radius] * image[(row + y) * columns + column + x];
  return sum;
}

/// `Radius` is an integer, or a constant that the compiler sees.
template <class Radius> void blur_with_edges(problem &p, Radius radius) {
  const int rows = p.rows, columns = p.columns;
  p.queue.parallel_for(p.tiles(), [=, a = p.a, b = p.b, out = p.out](sycl::nd_item<2> item) {
    const int row = item.get_global_id(0), column = item.get_global_id(1);
    if (row < rows && column < columns)
      out[row * columns + column] = blur(a, b, rows, columns, row, column, radius);
  });
  p.check("blur", [&](int row, int column) { return blur(p.a, p.b, rows, columns, row, column, radius); });
}

int relax(const int *field, int rows, int columns, int row, int column) {
  const int at = row * columns + column;
  if (row == 0 || column == 0 || row == rows - 1 || column == columns - 1)
    return field[at];
  return field[at - 1] + 2 * field[at + 1] + 3 * field[at - columns] + 5 * field[at + columns] - field[at];
}

void stencil_with_border(problem &p) {
  const int rows = p.rows, columns = p.columns;
  p.queue.parallel_for(sycl::range<2>(rows, columns), [=, a = p.a, out = p.out](sycl::item<2> item) {
    out[item.get_linear_id()] = relax(a, rows, columns, item[0], item[1]);
  });
  p.check("stencil", [&](int row, int column) { return relax(p.a, rows, columns, row, column); });
}

/// Every work-group fills its tile alike.
template <class Size> void all_pairs_in_tiles(problem &p, Size size) {
  const int count = p.rows * p.columns, others = p.depth / size * size + size;
  p.queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<int> staged(int{size}, handler);
    const sycl::nd_range<1> grid((count + size - 1) / size * size, int{size});
    handler.parallel_for(grid, [=, a = p.a, b = p.b, out = p.out](sycl::nd_item<1> item) {
      const int i = item.get_global_id(0), own = i < count ? a[i] : 0;
      int sum = 0;
      for (int base = 0; base < others; base += size) {
        staged[item.get_local_id(0)] = b[base + item.get_local_id(0)];
        sycl::group_barrier(item.get_group());
        for (int j = 0; j < size; ++j)
          sum += sycl::abs(own - staged[j]);
        sycl::group_barrier(item.get_group());
      }
      if (i < count)
        out[i] = sum;
    });
  });
  p.check("all pairs", [&](int row, int column) {
    int sum = 0;
    for (int j = 0; j < others; ++j)
      sum += std::abs(p.a[row * p.columns + column] - p.b[j]);
    return sum;
  });
}

void product_by_flat_index(problem &p, int group_size) {
  const int count = p.rows * p.columns, columns = p.columns, depth = p.depth;
  p.queue.parallel_for(sycl::nd_range<1>((count / group_size + 1) * group_size, group_size),
                       [=, a = p.a, b = p.b, out = p.out](sycl::nd_item<1> item) {
                         const int i = item.get_global_id(0), row = i / columns, column = i % columns;
                         if (i >= count)
                           return;
                         int sum = 0;
                         for (int k = 0; k < depth; ++k)
                           sum += a[row * depth + k] * b[k * columns + column];
                         out[i] = sum;
                       });
  p.check("flat index", [&](int row, int column) { return p.product(row, column); });
}

void stride_over_launch(problem &p, int items) {
  const int count = p.rows * p.columns;
  p.queue.parallel_for(sycl::nd_range<1>(problem::padded(items) * 4, 32),
                       [=, a = p.a, out = p.out](sycl::nd_item<1> item) {
                         for (int i = item.get_global_id(0); i < count; i += item.get_global_range(0))
                           out[i] += 2 * a[i];
                       });
  p.check("striding loop", [&](int row, int column) {
    return problem::number(row * p.columns + column, 3) + 2 * p.a[row * p.columns + column];
  });
}

} // namespace

int main(int argc, char ** /*argv*/) {
  sycl::queue queue;
  int wrong = 0;
  for (const sycl::int3 sizes : {sycl::int3(64, 128, 8), {76, 148, 12}, {43, 131, 5}, {3, 5, 2}}) {
    problem p(queue, sizes.x(), sizes.y(), sizes.z());
    product_in_memory(p);
    product_as_ported(p);
    product_in_guarded_tiles(p);
    for (const int group_size : {12, 30, 64})
      product_by_flat_index(p, group_size * argc);
    blur_with_edges(p, std::integral_constant<int, 2>());
    blur_with_edges(p, argc);
    stencil_with_border(p);
    all_pairs_in_tiles(p, std::integral_constant<int, 32>());
    for (const int size : {32, 24})
      all_pairs_in_tiles(p, size * argc);
    for (const int share : {4, 11})
      stride_over_launch(p, p.rows * p.columns / share + 1);
    wrong += p.wrong;
  }
  return wrong == 0 ? 0 : 1;
}
