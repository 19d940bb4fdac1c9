// Finds the area for a process. If a dtq is waiting for it, that is dtq's invitation, so that the
// first event is not missed. Otherwise it makes its own, for a dtq that may come later.
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>

#include "system_call.h"

Process* dtq_process;
static bool has_given_up;

// -1 unless the text begins with a digit.
static int number_at(const char* text) {
  int number = -1;
  for (int i = 0; i < 10 && text[i] >= '0' && text[i] <= '9'; ++i) {
    number = (int)(((i == 0 ? 0U : (unsigned)number) * 10) + (unsigned)(text[i] - '0'));
  }
  return number;
}

// /proc/PID/stat begins "PID (NAME) STATE PARENT ", and only the name can hold a parenthesis.
static int parent_of(int pid) {
  char path[32] = "/proc/";
  size_t end = strlen(path);
  for (int unit = 1000000000; unit > 0; unit /= 10) {
    if (pid >= unit) {
      path[end++] = (char)('0' + (pid / unit % 10));
    }
  }
  memcpy(path + end, "/stat", sizeof "/stat");
  char line[128] = "";
  const long file = system_call(SYS_openat, AT_FDCWD, (long)path, O_RDONLY | O_CLOEXEC);
  if (file >= 0) {
    system_call(SYS_read, file, (long)line, sizeof line - 8);
    system_call(SYS_close, file, 0, 0);
  }
  const char* name_end = strrchr(line, ')');
  return name_end != NULL ? number_at(name_end + strlen(") S ")) : -1;
}

// How many generations up that process is, or -1.
static int distance_to(int ancestor) {
  int pid = (int)system_call(SYS_getpid, 0, 0, 0);
  for (int distance = 0; pid > 0 && distance < 256; ++distance, pid = parent_of(pid)) {
    if (pid == ancestor) {
      return distance;
    }
  }
  return -1;
}

// Events go only where this user or root has asked for them, and nobody else can look.
static bool is_trusted_invitation(const struct shmid_ds* facts) {
  const uid_t user = (uid_t)system_call(SYS_geteuid, 0, 0, 0);
  const struct ipc_perm* access = &facts->shm_perm;
  return facts->shm_segsz % page_size == invitation_mark && (access->mode & 077) == 0 &&
         access->uid == user && (access->cuid == user || access->cuid == 0);
}

static bool join(int id, Attachment* attachment) {
  if (dtq_area_attach(id, attachment) != 0) {
    return false;
  }
  if (__atomic_load_n(&attachment->area->root, __ATOMIC_ACQUIRE) == 0) {
    dtq_area_detach(attachment);  // its dtq has gone
    return false;
  }
  return true;
}

static bool join_named(int id, Attachment* attachment) {
  struct shmid_ds facts = {0};
  return id >= 0 && system_call(SYS_shmctl, id, IPC_STAT, (long)&facts) == 0 &&
         is_trusted_invitation(&facts) && join(id, attachment);
}

// For a program that runs under `dtq -p`, or whose environment was cleared on the way.
static bool join_nearest(Attachment* attachment) {
  struct shm_info totals;
  const long last = system_call(SYS_shmctl, 0, SHM_INFO, (long)&totals);
  int nearest = -1;
  for (long place = 0; place <= last; ++place) {
    struct shmid_ds facts = {0};
    Attachment other;
    const int id = (int)system_call(SYS_shmctl, place, SHM_STAT, (long)&facts);
    if (id < 0 || !is_trusted_invitation(&facts) || !join(id, &other)) {
      continue;
    }
    const int distance = distance_to(other.area->root);
    if (distance < 0 || (nearest >= 0 && distance >= nearest)) {
      dtq_area_detach(&other);
      continue;
    }
    if (nearest >= 0) {
      dtq_area_detach(attachment);
    }
    *attachment = other;
    nearest = distance;
  }
  return nearest >= 0;
}

// A set-user-ID program takes no invitation, since it was not started by the user that it runs as.
static bool find_area(Attachment* attachment) {
  const bool is_secure = getauxval(AT_SECURE) != 0;
  const char* variable = is_secure ? NULL : getenv(AREA_VARIABLE);
  if (variable != NULL && strcmp(variable, "off") == 0) {
    return false;
  }
  int id = variable != NULL ? number_at(variable) : -1;
  return (!is_secure && (join_named(id, attachment) || join_nearest(attachment))) ||
         dtq_area_create(usual_blocks, false, attachment, &id) == 0;
}

static Process* make_process(void) {
  Process* process = system_call_for_memory(SYS_mmap, 0, sizeof(Process), PROT_READ | PROT_WRITE,
                                            MAP_PRIVATE | MAP_ANONYMOUS);
  if (process == NULL) {
    return NULL;
  }
  if (!find_area(&process->attachment)) {
    system_call(SYS_munmap, (long)process, sizeof(Process), 0);
    return NULL;
  }
  process->knows_of_forks =
      system_call(SYS_madvise, (long)&process->identity, page_size, MADV_WIPEONFORK) == 0;
  return process;
}

// Threads and signal handlers may get here together. None waits: the first to finish wins.
Process* dtq_process_start(void) {
  Process* winner = __atomic_load_n(&dtq_process, __ATOMIC_ACQUIRE);
  if (winner != NULL || __atomic_load_n(&has_given_up, __ATOMIC_RELAXED)) {
    return winner;
  }
  const int error = errno;
  Process* process = make_process();
  errno = error;
  if (process == NULL) {
    __atomic_store_n(&has_given_up, true, __ATOMIC_RELAXED);
    return NULL;
  }
  if (__atomic_compare_exchange_n(&dtq_process, &winner, process, false, __ATOMIC_ACQ_REL,
                                  __ATOMIC_ACQUIRE)) {
    return process;
  }
  dtq_area_detach(&process->attachment);
  system_call(SYS_munmap, (long)process, sizeof(Process), 0);
  return winner;
}

// So that `dtq -p` finds an area even if no probe has been reached yet.
__attribute__((constructor)) static void start_early(void) {
  dtq_process_start();
}

void dtq_process_identify(Process* process) {
  struct stat facts = {0};
  system_call(SYS_newfstatat, AT_FDCWD, (long)"/proc/self/ns/pid", (long)&facts);
  Identity* identity = &process->identity;
  __atomic_store_n(&identity->pid_namespace, (uint32_t)facts.st_ino, __ATOMIC_RELAXED);
  __atomic_store_n(&identity->parent, (int32_t)system_call(SYS_getppid, 0, 0, 0), __ATOMIC_RELAXED);
  __atomic_store_n(&identity->pid, (int32_t)system_call(SYS_getpid, 0, 0, 0), __ATOMIC_RELEASE);
}
