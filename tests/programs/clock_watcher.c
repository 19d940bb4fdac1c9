// Reads the clock for so many milliseconds, and prints the seconds of CPU time that were its own.
// A short gap between two readings is an interrupt, which the kernel charges to it all the same.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static long read_clock(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (time.tv_sec * 1000000000) + time.tv_nsec;
}

int main(int argc, char** argv) {
  enum { shortest_gap = 1000, longest_gap = 200000 };
  long last = read_clock(CLOCK_MONOTONIC);
  const long end = last + (argc > 1 ? strtol(argv[1], NULL, 10) * 1000000 : 0);
  long interrupted = 0;
  while (last < end) {
    const long gap = read_clock(CLOCK_MONOTONIC) - last;
    interrupted += gap > shortest_gap && gap < longest_gap ? gap : 0;
    last += gap;
  }
  printf("own %f\n", (double)(read_clock(CLOCK_PROCESS_CPUTIME_ID) - interrupted) / 1e9);
  return 0;
}
