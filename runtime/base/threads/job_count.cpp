#include "runtime/base/threads/job_count.h"

#include <sched.h>

namespace dtq {

std::size_t job_count(std::size_t requested) {
  if (requested != 0) {
    return requested;
  }
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace dtq
