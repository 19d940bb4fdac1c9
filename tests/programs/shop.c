// A program with probes of its own. The first argument names what it does, and the second is mostly
// a count.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): the C library's own switch
#include <dlfcn.h>
#include <dtq/probe.h>
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static long evaluations;

static long counted(long value) {
  __atomic_fetch_add(&evaluations, 1, __ATOMIC_RELAXED);
  return value;
}

static void order(long id) {
  static const char* const items[] = {"tea", "jam", "rye"};
  DTQ_PROBE_KEYWORDS(shop, order, "sales", "id", counted(id), "item", items[id % 3]);
}

static void orders(long count) {
  for (long id = 1; id <= count; ++id) {
    order(id);
  }
}

static void tell_evaluations(long count) {
  orders(count);
  printf("%ld evaluated\n", evaluations);
}

static void types(long unused) {
  (void)unused;
  const struct {
    int narrow : 5;
  } bits = {-3};
  char text[] = "array";
  const char* nothing = NULL;
  DTQ_PROBE(shop, opened);
  DTQ_PROBE(shop, eight, "small", (signed char)-1, "least", INT64_MIN, "most", UINT64_MAX, "narrow",
            bits.narrow, "text", text, "unit price", 7U, "nothing", nothing, "place", (int*)4096);
  DTQ_PROBE(shop, weighed, "kilos", 0.1F, "price", 2.0005);
  DTQ_PROBE(shop, weighed, "kilos", 3.0F, "price", -1e300);
}

static void long_text(long size) {
  char* text = calloc(size + 1, 1);
  memset(text, 'x', size);
  DTQ_PROBE(shop, notes, "first", text, "second", text, "third", text, "after", 5);
  free(text);
}

static void between_calls(long count) {
  for (long id = 1; id <= count; ++id) {
    order(id);
    syscall(SYS_getpgid, 0);
  }
}

static void killed(long count) {
  orders(count);
  raise(SIGKILL);
}

// It dies in the middle of a probe.
static void crashed(long count) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  orders(count);
  DTQ_PROBE(shop, order, "id", 0, "item", (const char*)8);
}

// The second child is forked behind the C library's back.
static void forks(long count) {
  orders(count);
  const int is_child = fork() == 0 || syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0;
  orders(count);
  if (is_child) {
    _exit(0);
  }
  while (wait(NULL) > 0) {
  }
}

static void* order_twice(void* unused) {
  orders(2);
  return unused;
}

static void short_threads(long count) {
  enum { together = 10 };
  for (long started = 0; started < count; started += together) {
    pthread_t threads[together];
    for (int i = 0; i < together; ++i) {
      pthread_create(&threads[i], NULL, order_twice, NULL);
    }
    for (int i = 0; i < together; ++i) {
      pthread_join(threads[i], NULL);
    }
  }
}

static volatile sig_atomic_t alarms;
static sigjmp_buf escape;

static void on_alarm(int signal) {
  // NOLINTNEXTLINE(bugprone-signal-handler): that it is safe here is what is tested
  DTQ_PROBE(shop, alarm, "signal", signal, "name", "alarm");
  ++alarms;
}

static void escape_from_alarm(int signal) {
  on_alarm(signal);
  siglongjmp(escape, 1);
}

static void set_timer(long microseconds) {
  const struct itimerval timer = {{0, microseconds}, {0, microseconds}};
  setitimer(ITIMER_REAL, &timer, NULL);
}

static void stop_alarms(void) {
  set_timer(0);
  signal(SIGALRM, SIG_IGN);
}

// Nearly all its time is spent inside probes, so that is where the signals find it.
static void signals(long count) {
  signal(SIGALRM, on_alarm);
  set_timer(200);
  orders(count);
  stop_alarms();
  printf("%d alarms\n", alarms);
}

static void jumps(long count) {
  signal(SIGALRM, escape_from_alarm);
  if (sigsetjmp(escape, 1) == 0) {
    set_timer(100);
  }
  for (int i = 0; i < 5000 && alarms < count; ++i) {
    DTQ_PROBE(shop, busy);
  }
  stop_alarms();
  orders(3);
}

static void keeps_errno(long count) {
  errno = EDOM;
  orders(count);
  puts(errno == EDOM ? "kept" : "changed");
}

// dtq cannot know of this library beforehand.
static void plugin(long count) {
  for (long turn = 1; turn <= count; ++turn) {
    void* library = dlopen("./libshop_plugin.so", RTLD_NOW);
    ((void (*)(long))dlsym(library, "wrap"))(turn);
    dlclose(library);
    order(turn);
  }
}

static void exec_bare(long count) {
  orders(count);
  execle("./shop", "shop", "orders", "2", NULL, (char*[]){NULL});
}

// Writes nonsense over the blocks, as a stray pointer might.
static void scribble(long seed) {
  orders(1000);
  FILE* maps = fopen("/proc/self/maps", "r");
  char line[512];
  unsigned char* start = NULL;
  while (fgets(line, sizeof line, maps) != NULL) {
    if (strstr(line, "/SYSV") != NULL) {
      sscanf(line, "%p", (void**)&start);
    }
  }
  srandom(seed);
  for (size_t i = 12; i < (size_t)1300 << 10; ++i) {
    start[i] = (unsigned char)random();
  }
  orders(1000);
  DTQ_PROBE(shop, closed);
  puts("survived");
}

static void act(const char* name, long count);

// Each line of input is an action and its count. The answer says how many arguments it evaluated.
static void serve(long unused) {
  (void)unused;
  printf("ready %d\n", getpid());
  char name[32];
  for (long count = 0, turn = 1; fflush(stdout) == 0 && scanf("%31s %ld", name, &count) == 2;) {
    evaluations = 0;
    act(name, count);
    printf("turn %ld: %ld.\n", turn++, evaluations);
  }
}

static void spawn(long unused) {
  (void)unused;
  if (system("./shop orders 2") != 0) {
    abort();
  }
}

static void close_all(long unused) {
  (void)unused;
  closefrom(3);
}

static void refund(long id) {
  if (DTQ_PROBE_ENABLED(shop, refund)) {
    DTQ_PROBE_KEYWORDS(shop, refund, "sales rare", "id", id);
    counted(0);
  }
}

static void act(const char* name, long count) {
  static const struct {
    const char* name;
    void (*act)(long count);
  } actions[] = {
      {"orders", orders},   {"evaluations", tell_evaluations},
      {"types", types},     {"long_text", long_text},
      {"killed", killed},   {"between_calls", between_calls},
      {"crashed", crashed}, {"short_threads", short_threads},
      {"forks", forks},     {"signals", signals},
      {"jumps", jumps},     {"keeps_errno", keeps_errno},
      {"plugin", plugin},   {"exec_bare", exec_bare},
      {"serve", serve},     {"scribble", scribble},
      {"spawn", spawn},     {"close_all", close_all},
      {"refund", refund},
  };
  for (size_t i = 0; i < sizeof actions / sizeof *actions; ++i) {
    if (strcmp(name, actions[i].name) == 0) {
      actions[i].act(count);
      return;
    }
  }
  abort();
}

int main(int count, char** words) {
  act(words[1], count > 2 ? strtol(words[2], NULL, 10) : 0);
  return 0;
}
