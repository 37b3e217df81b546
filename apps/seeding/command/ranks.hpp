// The processes that share the events: those that mpirun started, or else this one alone.
#pragma once

#include <string>

namespace seeding {

class ranks {
public:
  ranks();
  ranks(const ranks &) = delete;
  ranks &operator=(const ranks &) = delete;

  int rank() const { return rank_; }
  int count() const { return count_; }
  /// Among the ranks on this machine.
  int local_rank() const { return local_rank_; }

  /// Texts from one rank arrive in the order sent.
  void send_to_first(const std::string &text) const;
  std::string receive(int from) const;

  /// Returns `status`. A failure ends the other ranks too, which would wait for this one for ever.
  int finish(int status) const;

private:
  int rank_ = 0;
  int count_ = 1;
  int local_rank_ = 0;
};

} // namespace seeding
