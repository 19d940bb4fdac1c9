// Prints the CPU nanoseconds that a turn of a loop takes, with a probe of two integers in it.
//
//   shop_cost TURNS [empty]
//
// tests/bench/probes.sh also builds this with PROBE as one of LTTng-UST's.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifndef PROBE
#include <dtq/probe.h>
#define PROBE(id, price) DTQ_PROBE(shop, sold, "id", id, "price", price)
#endif

static double cpu_time(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return ((double)now.tv_sec * 1e9) + (double)now.tv_nsec;
}

int main(int count, char** words) {
  const long turns = strtol(words[1], NULL, 10);
  const double start = cpu_time();
  for (long turn = 0; count > 2 && turn < turns; ++turn) {
    __asm__ __volatile__("" ::: "memory");
  }
  for (long turn = 0; count == 2 && turn < turns; ++turn) {
    __asm__ __volatile__("" ::: "memory");
    PROBE(turn, turn * 3);
  }
  printf("%.2f\n", (cpu_time() - start) / (double)turns);
  return 0;
}
