// Heat spreads over a plate that is cut into bands of rows, one for each MPI rank. While the ranks exchange
// their edge rows, each device updates the rows that do not need them.
//
// falx++ -O2 heat_mpi.cpp $(mpicxx --showme:compile) $(mpicxx --showme:link) && mpirun -n 2 ./a.out
#include <sycl/sycl.hpp>

#define OMPI_SKIP_MPICXX
#include <mpi.h>

constexpr int width = 256, band = 64, steps = 100;

// The plate's sides are held at zero, and so are the rows above and below it.
float relax(const float *old, std::size_t row, std::size_t column) {
  const float *cell = old + row * width + column;
  const bool on_side = column == 0 || column == width - 1;
  return on_side ? 0 : 0.2f * (cell[0] + cell[-1] + cell[1] + cell[-width] + cell[width]);
}

std::vector<float> first_plate(int ranks) {
  std::vector<float> plate(static_cast<std::size_t>(ranks * band + 2) * width);
  for (std::size_t i = width; i < plate.size() - width; ++i)
    plate[i] = static_cast<float>(i * 7919 % 101);
  return plate;
}

std::vector<float> solve_serially(int ranks) {
  std::vector<float> old = first_plate(ranks), next = old;
  for (int step = 0; step < steps; ++step, old.swap(next))
    for (std::size_t i = width; i < old.size() - width; ++i)
      next[i] = relax(old.data(), i / width, i % width);
  return old;
}

// Rows 1 to `band` are this rank's, and rows 0 and `band + 1` are copies of its neighbours'.
std::vector<float> solve_band(sycl::queue &queue, int rank, int ranks) {
  const int above = rank == 0 ? MPI_PROC_NULL : rank - 1,
            below = rank == ranks - 1 ? MPI_PROC_NULL : rank + 1;
  std::vector<float> result((band + 2) * width);
  float *old = sycl::malloc_device<float>(result.size(), queue);
  float *next = sycl::malloc_device<float>(result.size(), queue);
  float *sent = sycl::malloc_host<float>(4 * width, queue), *received = sent + 2 * width;
  std::fill_n(received, 2 * width, 0.0f);
  queue.copy(first_plate(ranks).data() + rank * band * width, old, result.size()).wait();

  for (int step = 0; step < steps; ++step, std::swap(old, next)) {
    const auto update = [=](std::size_t row, std::size_t column) {
      next[row * width + column] = relax(old, row, column);
    };
    queue.copy(old + width, sent, width);
    const sycl::event edges_out = queue.copy(old + band * width, sent + width, width);
    queue.parallel_for({band - 2, width}, [=](sycl::id<2> i) { update(i[0] + 2, i[1]); });

    edges_out.wait(); // Not for the kernel after it.
    MPI_Sendrecv(sent, width, MPI_FLOAT, above, 0, received + width, width, MPI_FLOAT, below, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(sent + width, width, MPI_FLOAT, below, 1, received, width, MPI_FLOAT, above, 1,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);

    queue.copy(received, old, width);
    queue.copy(received + width, old + (band + 1) * width, width);
    queue.parallel_for({2, width}, [=](sycl::id<2> i) { update(i[0] == 0 ? 1 : band, i[1]); });
  }

  queue.copy(old, result.data(), result.size()).wait_and_throw();
  for (float *memory : {old, next, sent})
    sycl::free(memory, queue);
  return result;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const std::vector<sycl::device> devices = sycl::platform().get_devices();
  sycl::queue queue(devices[rank % devices.size()], sycl::property::queue::in_order());
  const std::vector<float> mine = solve_band(queue, rank, ranks), whole = solve_serially(ranks);

  int wrong = 0;
  for (int i = width; i < (band + 1) * width; ++i)
    wrong += !(std::abs(mine[i] - whole[rank * band * width + i]) < 1e-3f);
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0)
    std::printf("%d ranks, %d steps, %d cells differ from the serial result\n", ranks, steps, wrong);
  MPI_Finalize();
  return wrong == 0 ? 0 : 1;
}
