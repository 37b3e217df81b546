#include "command/ranks.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#ifdef SEEDING_WITH_MPI
#include <mpi.h>
#endif

namespace seeding {
namespace {

/// Null without a launcher. MPI is then left alone, since starting it takes longer than seeding an event.
const char *launched_rank() {
  for (const char *name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"})
    if (const char *rank = std::getenv(name))
      return rank;
  return nullptr;
}

} // namespace

#ifdef SEEDING_WITH_MPI

/// MPI counts in int.
constexpr std::size_t longest_message = 1 << 30;

ranks::ranks() {
  if (!launched_rank())
    return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &count_);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &local_rank_);
  MPI_Comm_free(&machine);
}

void ranks::send_to_first(const std::string &text) const {
  const std::uint64_t size = text.size();
  MPI_Send(&size, 1, MPI_UINT64_T, 0, 0, MPI_COMM_WORLD);
  for (std::size_t done = 0; done < size; done += longest_message)
    MPI_Send(text.data() + done, static_cast<int>(std::min(longest_message, size - done)), MPI_CHAR, 0, 0,
             MPI_COMM_WORLD);
}

std::string ranks::receive(int from) const {
  std::uint64_t size = 0;
  MPI_Recv(&size, 1, MPI_UINT64_T, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  std::string text(size, '\0');
  for (std::size_t done = 0; done < size; done += longest_message)
    MPI_Recv(text.data() + done, static_cast<int>(std::min(longest_message, size - done)), MPI_CHAR, from, 0,
             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return text;
}

int ranks::finish(int status) const {
  if (count_ > 1 && status != 0)
    MPI_Abort(MPI_COMM_WORLD, status);
  if (launched_rank())
    MPI_Finalize();
  return status;
}

#else

ranks::ranks() {
  if (launched_rank() && launched_rank() != std::string("0"))
    throw std::runtime_error("this build has no MPI; install libopenmpi-dev and build again");
}

void ranks::send_to_first(const std::string &) const { throw std::logic_error("there is only one rank"); }
std::string ranks::receive(int) const { throw std::logic_error("there is only one rank"); }
int ranks::finish(int status) const { return status; }

#endif

} // namespace seeding
