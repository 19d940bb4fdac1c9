// Hands faccessat(2) paths that are hard to copy, and writev(2) a chain of pointers. The argument
// is a file that holds a path.
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static const size_t page = 4096;

static int try_path(const char* path) {
  return (int)syscall(SYS_faccessat, AT_FDCWD, path, X_OK);
}

int main(int argc, char** argv) {
  if (argc == 1) {
    // What follows the end of an argv may point anywhere, even to that end.
    char* words[] = {argv[0], "a", "b", NULL, (char*)&words[3]};
    execv(argv[0], words);
  }
  if (argc != 2) {
    return argc == 3 ? 0 : 2;
  }
  const char* untouched = mmap(NULL, page, PROT_READ, MAP_PRIVATE, open(argv[1], O_RDONLY), 0);
  int failures = try_path(untouched);

  char* pages = mmap(NULL, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  munmap(pages + (2 * page), page);
  failures += try_path(memcpy(pages + page - 3, "across", sizeof "across"));
  failures += try_path(memcpy(pages + (2 * page) - sizeof "last", "last", sizeof "last"));

  const struct iovec pieces[] = {{"first", 6}, {"second", 7}};
  failures += (int)writev(-1, pieces, 2);
  return failures == -4 ? 0 : 1;
}
