#include "runtime/base/threads/ordered_work.h"

#include <doctest/doctest.h>

#include <stdexcept>
#include <thread>

namespace dtq {
namespace {

struct Square {
  int side = 0;
  int area = 0;
  std::size_t worker = 0;
  std::thread::id thread;
};

void work_out(Square& square, std::size_t worker) {
  if (square.side % 7 == 0) {
    std::this_thread::yield();
  }
  square = {square.side, square.side * square.side, worker, std::this_thread::get_id()};
}

TEST_CASE("threads: blocks come back in order, and the owner is worker 0") {
  for (const std::size_t jobs : {1, 2, 5}) {
    CAPTURE(jobs);
    OrderedWork<Square> work(jobs, work_out);
    constexpr int count = 500;
    int next = 0;
    for (int side = 0; side < count; ++side) {
      for (; work.has_room() && next < count; ++next) {
        work.vacant().side = next;
        work.submit();
      }
      const Square& square = work.front();
      REQUIRE(square.area == side * side);
      REQUIRE(square.worker < jobs);
      REQUIRE((square.worker == 0) == (square.thread == std::this_thread::get_id()));
      work.pop();
    }
    CHECK(work.empty());
  }
}

TEST_CASE("threads: a failure is thrown in its block's turn, and unfinished work is dropped") {
  OrderedWork<int> work(3, [](int& number, std::size_t) {
    if (number == 2) {
      throw std::runtime_error("two");
    }
  });
  for (int number = 0; work.has_room(); ++number) {
    work.vacant() = number;
    work.submit();
  }
  for (const int number : {0, 1}) {
    CHECK(work.front() == number);
    work.pop();
  }
  CHECK_THROWS_WITH(work.front(), "two");
}

}  // namespace
}  // namespace dtq
