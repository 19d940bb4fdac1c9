// USDT probes with arguments of every kind, and functions for the pid provider. With an argument,
// it also loads that library and calls its `greet`.
#define _SDT_HAS_SEMAPHORES 1  // NOLINT(bugprone-reserved-identifier): the header's own switch
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/sdt.h>

#define NOINLINE __attribute__((noinline))
#define SEMAPHORE(name) \
  volatile unsigned short shop_##name##_semaphore __attribute__((section(".probes")))

SEMAPHORE(order__placed);
SEMAPHORE(stock);

int shelves[4] = {10, -20, 30, -40};
long revenue = -5000000000;
static volatile long work;

NOINLINE long weigh(long a, long b, long c, long d, long e, long f, long g, long h) {
  work++;
  return a + b + c + d + e + f + g + h;
}

NOINLINE void order(int id, const char* item, signed char change) {
  if (shop_order__placed_semaphore) {
    DTRACE_PROBE3(shop, order__placed, id, item, change);
  }
}

NOINLINE void take_stock(const int* from, long shelf) {
  DTRACE_PROBE4(shop, stock, from[shelf], shelves[2], revenue, 7);
}

static void* weigh_often(void* unused) {
  for (long i = 0; i < 50; i++) {
    work = weigh(1, 2, 3, 4, 5, 6, work & 0, i);
  }
  return unused;
}

int main(int argc, char** argv) {
  order(-argc, "tea", (signed char)(-2 - argc));
  take_stock(shelves, argc);
  pthread_t thread;
  pthread_create(&thread, NULL, weigh_often, NULL);
  weigh_often(NULL);
  pthread_join(thread, NULL);
  if (argc > 1) {
    int (*greet)(const char*) = (int (*)(const char*))dlsym(dlopen(argv[1], RTLD_NOW), "greet");
    greet("main");
  }
  printf("semaphore %d\n", shop_order__placed_semaphore);
  return 0;
}
