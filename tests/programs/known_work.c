// Does what the tests of providers know the answers to. Each fsync() marks a descriptor to look at.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): the C library's own switch
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { page_size = 4096, direct_writes = 5, touched_pages = 300 };

static int use_files(char* self) {
  int ends[2];
  if (mkdir("sub", 0777) != 0 || chdir("sub") != 0 || pipe2(ends, O_CLOEXEC) != 0 ||
      dup2(open("kept", O_CREAT | O_WRONLY | O_CLOEXEC, 0666), 20) != 20 ||
      dup3(20, 21, O_CLOEXEC) != 21 || write(21, "12345", 5) != 5) {
    return 1;
  }
  fsync(ends[1]);
  fsync(21);
  if (fork() == 0) {
    execl("/proc/self/exe", self, "after", "an exec", NULL);
    _exit(1);
  }
  int status = 0;
  wait(&status);
  return status;
}

static int after_exec(void) {
  fsync(20);
  fsync(21);
  fsync(9);
  return 0;
}

// Writes to the disk between two calls of getppid(), over blocks that the file already has.
static int write_directly(void) {
  const int file = open("direct", O_CREAT | O_WRONLY | O_DIRECT, 0666);
  char* page = aligned_alloc(page_size, page_size);
  if (file < 0 || page == NULL) {
    return 1;
  }
  memset(page, 1, page_size);
  for (int i = 0; i < 2 * direct_writes; ++i) {
    if (i == direct_writes) {
      fsync(file);
      getppid();
    }
    if (pwrite(file, page, page_size, (off_t)(i % direct_writes) * page_size) != page_size) {
      return 1;
    }
  }
  getppid();
  return 0;
}

// The pages lie at 0x10000000.
static int touch_pages(void) {
  const size_t size = (size_t)sysconf(_SC_PAGESIZE);
  char* pages = mmap((void*)0x10000000, touched_pages * size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  if (pages == MAP_FAILED) {
    return 1;
  }
  madvise(pages, touched_pages * size, MADV_NOHUGEPAGE);
  for (size_t i = 0; i < touched_pages; ++i) {
    pages[i * size] = 1;
  }
  return 0;
}

static void* nap(void* unused) {
  usleep(200000);
  return unused;
}

// Between two calls of getppid(), sleeps for 0.2 s in a join and computes for 50 ms.
static int sleep_and_spin(void) {
  getppid();
  pthread_t thread;
  pthread_create(&thread, NULL, nap, NULL);
  pthread_join(thread, NULL);
  struct timespec used;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  const long end = (used.tv_sec * 1000000000) + used.tv_nsec + 50000000;
  while ((used.tv_sec * 1000000000) + used.tv_nsec < end) {
    for (volatile int i = 0; i < 100000; ++i) {
    }
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  }
  getppid();
  return 0;
}

int main(int argc, char** argv) {
  const char* task = argc > 1 ? argv[1] : "";
  if (strcmp(task, "files") == 0) {
    return use_files(argv[0]);
  }
  if (strcmp(task, "after") == 0) {
    return after_exec();
  }
  if (strcmp(task, "disk") == 0) {
    return write_directly();
  }
  return strcmp(task, "pages") == 0 ? touch_pages() : sleep_and_spin();
}
