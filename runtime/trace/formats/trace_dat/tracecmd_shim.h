// The functions of libtracecmd that dtq calls. Its header does not compile as C++, so they are
// declared again here, and a file in C checks each against the original.
#pragma once

#include <traceevent/event-parse.h>

#ifdef __cplusplus
extern "C" {
#endif

struct tracecmd_input;

struct Tracecmd {
  int flags_without_plugins;
  struct tracecmd_input* (*open_fd)(int fd, int flags);
  struct tep_handle* (*get_tep)(struct tracecmd_input* handle);
  int (*buffer_instances)(struct tracecmd_input* handle);
  struct tracecmd_input* (*buffer_instance_handle)(struct tracecmd_input* handle, int index);
  int (*iterate_events_multi)(struct tracecmd_input** handles, int count,
                              int (*take)(struct tracecmd_input*, struct tep_record*, int, void*),
                              void* context);
};

// Gives the name of a function that `library`, from dlopen(), lacks, or null if it has them all.
const char* dtq_find_tracecmd(void* library, struct Tracecmd* functions);

#ifdef __cplusplus
}
#endif
