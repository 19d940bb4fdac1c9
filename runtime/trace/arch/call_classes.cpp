// The classes of system calls, which have strace's names.
#include <algorithm>
#include <array>

#include "runtime/trace/arch/call_arguments.h"
#include "runtime/trace/arch/syscall_table.h"

namespace dtq {
namespace {

struct CallClass {
  std::string_view name;
  // Globs.
  std::string_view calls;
  // It also has each call with an argument of one of these forms.
  std::array<std::optional<ArgumentForm>, 2> forms = {};
};

// clang-format off
constexpr auto classes = std::to_array<CallClass>({
    {"file", "getcwd", {ArgumentForm::path}},
    {"desc", "open,creat,pipe,pipe2,*poll,ppoll_time64,*select*,epoll_*,eventfd*,inotify_init*,"
             "fanotify_init,memfd_*,timerfd_create,userfaultfd,pidfd_open,io_uring_setup,mq_open,"
             "fsopen,bpf,close_range,landlock_create_ruleset,socket,socketpair",
     {ArgumentForm::descriptor, ArgumentForm::directory}},
    {"network", "socket*,bind,connect,listen,accept*,get*name,?etsockopt,send*,recv*,shutdown"},
    {"process", "*fork,clone*,execve*,exit*,wait*,*kill,rt_*sigqueueinfo,pidfd_send_signal"},
    {"signal", "sig*,rt_*,*kill,pause,pidfd_send_signal"},
    {"memory", "brk,mmap*,munmap,mremap,*mprotect,*madvise,msync,mincore,mlock*,munlock*,mseal,"
               "mbind,?et_mempolicy*,m*_pages,remap_file_pages,map_shadow_stack,shmat,shmdt"},
    {"ipc", "msg*,sem*,shm*,ipc"},
    {"creds", "?et*uid*,?etgid*,?etegid*,setregid*,?etresgid*,setfsgid*,?etgroups*,cap?et,prctl"},
    {"clock", "clock_?ettime*,clock_getres*,clock_adjtime*,?ettimeofday,adjtimex,time"},
    {"stat", "stat,[fl]stat,old*stat,*stat64,*statat*,statx"},
});
// clang-format on

}  // namespace

std::optional<std::string> calls_of_class(std::string_view name) {
  const auto* found =
      std::ranges::find(classes, name == "net" ? "network" : name, &CallClass::name);
  if (found == classes.end()) {
    return std::nullopt;
  }
  const auto has_form = [&](const CallParameter& parameter) {
    return std::ranges::count(found->forms, std::optional(parameter.type->form)) != 0;
  };
  std::string list(found->calls);
  for (const std::string& call :
       found->forms[0] ? SyscallTable::usual_names() : std::vector<std::string>()) {
    list +=
        std::ranges::any_of(parameters_of(call).value_or(std::vector<CallParameter>()), has_form)
            ? "," + call
            : "";
  }
  return list;
}

std::vector<std::string> call_classes() {
  std::vector<std::string> names(classes.size());
  std::ranges::transform(classes, names.begin(), &CallClass::name);
  return names;
}

}  // namespace dtq
