#define KILO(n) ((n) * 1000)
