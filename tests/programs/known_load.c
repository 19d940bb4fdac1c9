// Work of known kinds and amounts. At the end it prints the CPU time that getrusage() gives for
// main, in microseconds. The argument is the milliseconds to spend on each of computing and
// reading.
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))

enum { page_size = 4096, page_count = 500, nap_count = 3, nap_microseconds = 20000 };

static volatile long work;

NOINLINE void touch_pages(void) {
  const size_t size = (size_t)page_count * page_size;
  volatile char* pages =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise((void*)pages, size, MADV_NOHUGEPAGE);
  for (size_t offset = 0; offset < size; offset += page_size) {
    pages[offset] = 1;
  }
}

NOINLINE void* nap(void* unused) {
  for (int i = 0; i < nap_count; i++) {
    usleep(nap_microseconds);
  }
  return unused;
}

NOINLINE void compute(clock_t amount) {
  for (const clock_t end = clock() + amount; clock() < end;) {
    for (int i = 0; i < 2000000; i++) {
      work++;
    }
  }
}

// Few calls, each of which keeps the kernel busy for long.
NOINLINE void read_random_bytes(clock_t amount) {
  static char buffer[1 << 20];
  const int device = open("/dev/urandom", O_RDONLY);
  for (const clock_t end = clock() + amount; clock() < end;) {
    work += pread(device, buffer, sizeof buffer, 0);
  }
}

static long microseconds(struct timeval time) {
  return (time.tv_sec * 1000000) + time.tv_usec;
}

int main(int argc, char** argv) {
  const clock_t amount = (argc > 1 ? strtol(argv[1], NULL, 10) : 0) * (CLOCKS_PER_SEC / 1000);
  struct rusage before;
  getrusage(RUSAGE_SELF, &before);
  touch_pages();
  pthread_t napper = 0;
  pthread_create(&napper, NULL, nap, NULL);
  pthread_join(napper, NULL);
  compute(amount);
  read_random_bytes(amount);

  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("getrusage: user %ld system %ld\n",
         microseconds(usage.ru_utime) - microseconds(before.ru_utime),
         microseconds(usage.ru_stime) - microseconds(before.ru_stime));
  return 0;
}
