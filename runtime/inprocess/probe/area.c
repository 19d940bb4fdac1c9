// Making and attaching an area.
//
// System V memory suits this better than a file. It takes no descriptor that a daemon could close,
// it cannot shrink under a reader or outgrow a small /dev/shm, and Linux lets a segment be attached
// after it is marked for removal, so nothing is left behind however the processes end.
#include "area.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/shm.h>

#include "system_call.h"

_Static_assert(sizeof(Block) == block_size && sizeof(Record) == 16, "the layout is a format");
_Static_assert(offsetof(Area, entries) == page_size && sizeof(Area) == 1167360,
               "the layout is a format");

static int map(int id, size_t size, Attachment* attachment) {
  Area* area = system_call_for_memory(SYS_shmat, id, 0, 0, 0);
  if (area == NULL) {
    return -ENOMEM;
  }
  // A core dump would fill in every page.
  system_call(SYS_madvise, (long)area, (long)size, MADV_DONTDUMP);
  const size_t count = (size - sizeof(Area)) / block_size;
  *attachment = (Attachment){area, (Block*)(area + 1), count < most_blocks ? count : most_blocks};
  return 0;
}

int dtq_area_create(uint32_t block_count, bool is_invitation, Attachment* attachment, int* id) {
  const size_t size = sizeof(Area) + ((size_t)block_count * block_size) +
                      (is_invitation ? invitation_mark : own_area_mark);
  *id = (int)system_call(SYS_shmget, IPC_PRIVATE, (long)size, 0600 | SHM_NORESERVE);
  if (*id < 0) {
    return *id;
  }
  const int status = map(*id, size, attachment);
  system_call(SYS_shmctl, *id, IPC_RMID, 0);
  if (status == 0) {
    attachment->area->version = area_version;
    __atomic_store_n(&attachment->area->magic, AREA_MAGIC, __ATOMIC_RELEASE);
  }
  return status;
}

int dtq_area_attach(int id, Attachment* attachment) {
  struct shmid_ds facts = {0};
  int status = (int)system_call(SYS_shmctl, id, IPC_STAT, (long)&facts);
  if (status < 0) {
    return status;
  }
  const size_t mark = facts.shm_segsz % page_size;
  if (facts.shm_segsz < sizeof(Area) || (mark != own_area_mark && mark != invitation_mark)) {
    return -EINVAL;
  }
  status = map(id, facts.shm_segsz, attachment);
  if (status < 0) {
    return status;
  }
  if (__atomic_load_n(&attachment->area->magic, __ATOMIC_ACQUIRE) != AREA_MAGIC) {
    status = -EINVAL;
  } else if (attachment->area->version != area_version) {
    status = -EPROTO;
  }
  if (status < 0) {
    dtq_area_detach(attachment);
  }
  return status;
}

void dtq_area_detach(const Attachment* attachment) {
  system_call(SYS_shmdt, (long)attachment->area, 0, 0);
}
