// What the threads of a process share.
#pragma once

#include "area.h"

// The kernel clears this in a child, however it was forked.
typedef struct Identity {
  int32_t pid;
  int32_t parent;
  uint32_t pid_namespace;
} Identity;

typedef struct Process {
  Attachment attachment;
  // False on a kernel that cannot clear `identity`.
  bool knows_of_forks;
  _Alignas(page_size) Identity identity;
} Process;

// Set once, and never freed: a thread may fire a probe while the process exits.
extern Process* dtq_process;

// Gives `dtq_process` an area if it has none yet. NULL if there can be none.
Process* dtq_process_start(void);

// Fills in the identity.
void dtq_process_identify(Process* process);
