#include "tracecmd_shim.h"

#include <dlfcn.h>
#include <sched.h>
#include <trace-cmd.h>

#define FIND(name)                                                                   \
  functions->name = (__typeof__(&tracecmd_##name))dlsym(library, "tracecmd_" #name); \
  if (functions->name == NULL) {                                                     \
    return "tracecmd_" #name;                                                        \
  }

const char* dtq_find_tracecmd(void* library, struct Tracecmd* functions) {
  functions->flags_without_plugins = TRACECMD_FL_LOAD_NO_PLUGINS;
  FIND(open_fd)
  FIND(get_tep)
  FIND(buffer_instances)
  FIND(buffer_instance_handle)
  FIND(iterate_events_multi)
  return NULL;
}
