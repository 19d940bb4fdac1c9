// Of three calls of outer(), the second ends in an exception.
#include <cstdio>
#include <stdexcept>

extern "C" [[gnu::noinline]] int inner(int turn) {
  if (turn == 2) {
    throw std::runtime_error("the second turn");
  }
  return turn * 10;
}

extern "C" [[gnu::noinline]] int outer(int turn) {
  return inner(turn) + 1;
}

int main(int argc, char** /*argv*/) {
  int sum = 0;
  int caught = 0;
  for (int turn = argc; turn < argc + 3; ++turn) {
    try {
      sum += outer(turn);
    } catch (const std::runtime_error&) {
      ++caught;
    }
  }
  std::fprintf(stderr, "sum %d, caught %d\n", sum, caught);
}
