// A program with four faults, which the guide to a slow program finds. It writes orders.txt.
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

pthread_mutex_t stock_lock = PTHREAD_MUTEX_INITIALIZER;
const char* last_receipt;

void save_orders(void) {
  const int file = open("orders.txt", O_WRONLY | O_CREAT | O_TRUNC, 0644);
  for (int i = 0; i < 3000; ++i) {
    write(file, "*", 1);
  }
  close(file);
}

unsigned price_basket(void) {
  unsigned total = 0;
  for (unsigned i = 0; i < 200000000; ++i) {
    total = (total * 31) + i;
  }
  return total;
}

void* check_stock(void* unused) {
  for (int i = 0; i < 10; ++i) {
    pthread_mutex_lock(&stock_lock);
    usleep(5000);
    pthread_mutex_unlock(&stock_lock);
  }
  return unused;
}

void print_receipt(void) {
  last_receipt = strcpy(malloc(1000), "Thank you");
}

int main(void) {
  pthread_t clerk;
  pthread_create(&clerk, NULL, check_stock, NULL);
  check_stock(NULL);
  pthread_join(clerk, NULL);
  price_basket();
  save_orders();
  for (int i = 0; i < 20; ++i) {
    print_receipt();
  }
  return 0;
}
