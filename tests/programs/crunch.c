// A fixed amount of computation a few calls deep: so many million steps.
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

static volatile unsigned long result;

NOINLINE static unsigned long mix(unsigned long state) {
  for (int i = 0; i < 1000000; i++) {
    state = (state ^ (state >> 29)) * 0xbf58476d1ce4e5b9;
  }
  return state;
}

NOINLINE static void descend(int depth) {
  result = depth == 0 ? mix(result + 1) : (descend(depth - 1), result);
}

int main(int argc, char** argv) {
  for (long turns = argc > 1 ? strtol(argv[1], NULL, 10) : 1; turns > 0; turns--) {
    descend(8);
  }
  return 0;
}
