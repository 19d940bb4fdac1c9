// A small server at work, for the picture in the manual: four threads take orders, and now and then
// one of them restocks while the others wait for its lock.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): the C library's own switch
#include <dtq/probe.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { clerks = 4, orders = 1400 };

static const char* const items[] = {"tea", "bread", "plums", "soap"};
static pthread_mutex_t stock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int next_order;
static int ledger;

static void compute(int rounds) {
  for (volatile int i = 0; i < rounds; ++i) {
  }
}

static void reserve(int id, unsigned* seed) {
  DTQ_PROBE(shop, reserve_start);
  pthread_mutex_lock(&stock);
  compute(40000 + (rand_r(seed) % 20000));
  if (id % 450 == 300) {
    DTQ_PROBE(shop, restock_start, "item", items[id % 4]);
    usleep(7000 + (id * 4));
    DTQ_PROBE(shop, restock_end);
  }
  pthread_mutex_unlock(&stock);
  DTQ_PROBE(shop, reserve_end);
}

static void serve(int id, unsigned* seed) {
  const int quantity = 1 + (rand_r(seed) % 9);
  DTQ_PROBE(shop, order_start, "id", id, "item", items[id % 4], "quantity", quantity);
  DTQ_PROBE(shop, price_start);
  compute(300000 * quantity);
  DTQ_PROBE(shop, price_end);
  reserve(id, seed);
  DTQ_PROBE(shop, pay_start);
  usleep(900 + (rand_r(seed) % 900));
  const ssize_t written = write(ledger, &id, sizeof id);
  DTQ_PROBE(shop, pay_end);
  DTQ_PROBE(shop, order_end, "paid", written > 0);
}

static void* clerk(void* seed) {
  pthread_setname_np(pthread_self(), "clerk");
  for (int id = next_order++; id < orders; id = next_order++) {
    serve(id, seed);
    usleep(rand_r(seed) % 1500);
  }
  return NULL;
}

int main(void) {
  ledger = open("/dev/null", O_WRONLY);
  pthread_t threads[clerks];
  unsigned seeds[clerks];
  for (int i = 0; i < clerks; ++i) {
    seeds[i] = i + 1;
    pthread_create(&threads[i], NULL, clerk, &seeds[i]);
  }
  for (int i = 0; i < clerks; ++i) {
    pthread_join(threads[i], NULL);
  }
}
