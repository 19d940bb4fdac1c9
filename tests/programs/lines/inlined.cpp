// The tests compile this in several ways, and know its lines. It prints where pay() returns to.
extern "C" {
int printf(const char* format, ...);
int getppid();
extern const char __executable_start[];  // NOLINT(bugprone-reserved-identifier)
}

[[gnu::noinline]] void pay(int price) {
  const char* caller = static_cast<const char*>(__builtin_return_address(0));
  printf("%ld\n", caller - __executable_start);
  for (volatile int left = price; left > 0;) {
    left = left - 1;
  }
}

namespace shop {

[[gnu::always_inline]] inline void charge(int price) {
  pay(price);
  getppid();
}

struct Cart {
  [[gnu::always_inline]] void check_out(int items) const {
    charge(items * price);
    getppid();
  }

  int price;
};

}  // namespace shop

int main(int count, char** /*arguments*/) {
  shop::Cart{30'000'000}.check_out(count - 1);
  return 0;
}
