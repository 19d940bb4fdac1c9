// Calls the allocator and the C library's I/O, as a program that a distribution has hardened does.
// NOLINTBEGIN(bugprone-reserved-identifier)
#define _FORTIFY_SOURCE 2
#define _FILE_OFFSET_BITS 64
// NOLINTEND(bugprone-reserved-identifier)
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// So that the compiler neither drops a call nor works out its check.
static void* volatile kept;
static volatile size_t three = 3;
static volatile size_t too_much = SIZE_MAX / 2;

__attribute__((noinline)) static void leak(void) {
  kept = malloc(1000);
}

__attribute__((noinline)) static int allocate(void) {
  kept = calloc(3, 50);
  kept = realloc(kept, 300);
  free(kept);
  void* block = NULL;
  const int error = posix_memalign(&block, 64, 128);
  kept = block;
  free(kept);
  leak();
  kept = malloc(too_much);
  return error == 0 && kept == NULL && errno == ENOMEM;
}

__attribute__((noinline)) static int use_files(void) {
  char text[8];
  struct stat facts;
  int is_right = open("absent", O_RDONLY) == -1 && errno == ENOENT;
  umask(0);
  const int fd = open("made", O_RDWR | O_CREAT | O_TRUNC, 0646);
  is_right &= fstat(fd, &facts) == 0 && (facts.st_mode & 0777) == 0646;
  is_right &= write(fd, "hello", 5) == 5;
  is_right &= pread(fd, text, three, 1) == 3 && text[0] == 'e';
  is_right &= close(fd) == 0;
  FILE* stream = fopen("made", "r");
  is_right &= fread(text, 1, three * 2, stream) == 5;
  return is_right & (fclose(stream) == 0);
}

int main(int argc, char** argv) {
  if (argc == 2) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return open((const char*)strtol(argv[1], NULL, 0), O_RDONLY) == -1 && errno == EFAULT ? 0 : 1;
  }
  return allocate() && use_files() ? 0 : 1;
}
