// The program of the fbt provider; see fbt/function_programs.h.
#pragma once

#include "runtime/trace/live/bpf/kernel/captures.h"
#include "runtime/trace/live/bpf/kernel/tasks.h"

// `words` are the function's arguments, and at a return its result after them. The cookie has the
// recipe in its high half, and in its low the site's place in the Request.
SEC("dtq_function")
int on_function(void* words) {
  Task* task = traced(bpf_get_current_task_btf());
  if (!task || task->is_own) {
    return 0;
  }
  const __u64 cookie = bpf_get_attach_cookie(words);
  Scene scene = {.source = address_of(words)};
  Record* record = begin_record(&scene, task, function_hit, settings.function_words);
  if (record) {
    record->header.number = cookie;
    if (settings.function_words > 0) {
      bpf_probe_read_kernel(record->words, settings.function_words * sizeof(__u64), words);
    }
    capture(words, &scene, task, cookie >> 32);
    end_record(&scene, record);
  }
  return 0;
}
