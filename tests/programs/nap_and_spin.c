// Makes 200 calls that never block, sleeps three times for 10 ms, and computes for 100 ms.
#include <time.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))

static volatile long work;

NOINLINE void nap(void) {
  usleep(10000);
  work++;  // keeps the call above from becoming a jump
}

NOINLINE void spin(void) {
  const clock_t end = clock() + (CLOCKS_PER_SEC / 10);
  while (clock() < end) {
    for (int i = 0; i < 1000000; i++) {
      work++;
    }
  }
}

int main(void) {
  for (int i = 0; i < 200; i++) {
    getppid();
  }
  for (int i = 0; i < 3; i++) {
    nap();
  }
  spin();
  return 0;
}
