#pragma once

#include <string>
#include <string_view>

namespace dtq::mpi {

// The processes of the job, while this exists. A failure of MPI ends them all.
class Ranks {
 public:
  Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  int own() const { return own_; }
  int count() const { return count_; }

  // Of any length. Messages between two ranks keep their order.
  static void send(int to, std::string_view message);
  static std::string receive(int from);

 private:
  int own_ = 0;
  int count_ = 1;
};

}  // namespace dtq::mpi
