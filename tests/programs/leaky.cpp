// Leaves blocks from each allocator, and frees others. It first opens the file `gate`, for which a
// pipe makes it wait. With an argument, it also leaks in a child, and then execs itself.
#include <fcntl.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <thread>

// NOLINTBEGIN(clang-analyzer-*, misc-use-anonymous-namespace, bugprone-suspicious-realloc-usage)

// So that the compiler drops no call.
static void* volatile kept;
static volatile std::size_t too_much = SIZE_MAX / 2;

[[gnu::noinline]] static void by_malloc() {
  kept = malloc(100);
  kept = realloc(kept, too_much);
}

[[gnu::noinline]] static void by_calloc() {
  kept = calloc(3, 50);
}

[[gnu::noinline]] static void by_realloc() {
  kept = malloc(7);
  kept = realloc(kept, 500);
}

[[gnu::noinline]] static void by_aligning() {
  void* block = nullptr;
  kept = posix_memalign(&block, 64, 128) == 0 ? block : nullptr;
  kept = aligned_alloc(64, 192);
  kept = memalign(8, 11);
  kept = valloc(13);
}

struct alignas(256) Wide {
  char first;
};

[[gnu::noinline]] static void by_new() {
  kept = new std::int32_t[10];
  kept = new Wide;
  kept = new Wide;
  delete static_cast<Wide*>(kept);
}

int main(int count, char** words) {
  open("gate", O_RDONLY);
  by_malloc();
  by_calloc();
  by_realloc();
  by_aligning();
  by_new();
  kept = calloc(1, 9);
  kept = realloc(kept, 900);
  std::thread([] { free(kept); }).join();
  kept = realloc(nullptr, 5);
  kept = realloc(kept, 0);
  if (count > 1) {
    if (fork() == 0) {
      by_calloc();
      return 0;
    }
    wait(nullptr);
    execl(words[0], words[0], nullptr);
  }
  return setvbuf(stdout, nullptr, _IOFBF, 0);
}

// NOLINTEND(clang-analyzer-*, misc-use-anonymous-namespace, bugprone-suspicious-realloc-usage)
