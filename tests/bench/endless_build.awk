# Writes a trace of a build that never ends: short-lived processes, each of which opens eight files
# that no other does.
#
#   mawk -v format=jsonl|csv|strace|ftrace|perf_script -v events=N -f endless_build.awk

function seconds() { return sprintf("%d.%06d", 1700000000 + int(step / 1e6), step % 1e6) }

function log_record(name, pid, path) {
  if (format == "csv") {
    printf "%d,%s,%d,cc,%s\n", step++, name, pid, path
  } else {
    printf "{\"ts_us\":%d,\"event\":\"%s\",\"pid\":%d,\"comm\":\"cc\",\"path\":\"%s\"}\n",
      step++, name, pid, path
  }
}

# A call's line is two events.
function strace_line(pid, text) {
  printf "%-5d %s %s\n", pid, seconds(), text
  step += text ~ /^\+/ ? 1 : 2
}

function tracepoint(name, pid, group, event, text) {
  if (format == "ftrace") {
    printf "%16s-%-7d (%7d) [000] ..... %s: %s: %s\n", name, pid, pid, seconds(), event, text
  } else {
    printf "%16s %d/%d [000] %s: %s:%s: %s\n", name, pid, pid, seconds(), group, event, text
  }
  step++
}

function begin_process(pid) {
  if (is_log) {
    log_record("start", pid, "/usr/bin/cc")
  } else if (format == "strace") {
    strace_line(make, "vfork() = " pid)
    strace_line(pid, "execve(\"/usr/bin/cc\", [\"cc\"], 0x7ffc0000 /* 9 vars */) = 0")
  } else {
    tracepoint("make", make, "sched", "sched_process_fork",
      "comm=make pid=" make " child_comm=make child_pid=" pid)
    tracepoint("cc", pid, "sched", "sched_process_exec",
      "filename=/usr/bin/cc pid=" pid " old_pid=" pid)
  }
}

function open_file(pid, path) {
  if (is_log) {
    log_record("open", pid, path)
  } else if (format == "strace") {
    strace_line(pid, "openat(AT_FDCWD, \"" path "\", O_RDONLY) = 3")
  } else {
    tracepoint("cc", pid, "fs", "open", "path=" path " flags=0")
  }
}

function end_process(pid) {
  if (is_log) {
    log_record("exit", pid, "/usr/bin/cc")
  } else if (format == "strace") {
    strace_line(pid, "+++ exited with 0 +++")
  } else {
    tracepoint("cc", pid, "sched", "sched_process_exit", "comm=cc pid=" pid " prio=120")
  }
}

BEGIN {
  make = 1000
  is_log = format == "jsonl" || format == "csv"
  if (format == "csv") {
    print "ts_us,event,pid,comm,path"
  } else if (format == "strace") {
    strace_line(make, "execve(\"/usr/bin/make\", [\"make\"], 0x7ffc0000 /* 9 vars */) = 0")
  }
  for (process = make + 1; step < events; process++) {
    begin_process(process)
    for (file = 0; file < 8; file++) {
      open_file(process, "/src/" process "/" file ".h")
    }
    end_process(process)
  }
  if (format == "strace") {
    end_process(make)
  }
}
