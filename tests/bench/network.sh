#!/usr/bin/env bash
# What following TCP connections adds to a program that does nothing but make short ones, beside
# bpftrace and strace.
# Usage: network.sh BUILD_FOLDER
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"

talker=$build/tests/programs/talker
connections=${CONNECTIONS-20000}

# bpftrace's own tcplife.bt needs kprobes. This does its work from the tracepoint, without the bytes.
# The loopback interface runs both ends in the caller.
lives_by_bpftrace() {
  bpftrace 2>/dev/null -q -c "$talker churn $connections" -e '
    tracepoint:sock:inet_sock_set_state /pid == cpid/ {
      if (args->newstate == 1) { @began[args->skaddr] = nsecs; }
      if (args->newstate == 7 && @began[args->skaddr]) {
        printf("%s %s:%d %s:%d %d\n", comm, ntop(args->saddr), args->sport, ntop(args->daddr),
            args->dport, nsecs - @began[args->skaddr]);
        delete(@began[args->skaddr]);
      }
    }'
}

lives_by_provider() {
  "$dtq" -q -c "$talker churn $connections" -n '
    tcp:::state-change /args[3]->tcps_state == TCP_STATE_ESTABLISHED/ { began[arg1] = timestamp; }
    tcp:::state-change /args[3]->tcps_state == TCP_STATE_CLOSED && began[arg1]/ {
      printf("%s %s:%d %s:%d %d\n", execname, args[3]->tcps_laddr, args[3]->tcps_lport,
          args[3]->tcps_raddr, args[3]->tcps_rport, timestamp - began[arg1]);
      began[arg1] = 0;
    }'
}

untraced() { "$talker" churn "$connections"; }
report() { "$dtq" -x "backend=$1" -s tcp_life -c "$talker churn $connections"; }
report_by_bpf() { report bpf; }
report_by_ptrace() { report ptrace; }
log_by_strace() { strace -f -yy --seccomp-bpf -e trace=%network,read,write,close -o /dev/null "$talker" churn "$connections"; }

# Both ends of each connection must have their row.
for query in lives_by_provider report_by_bpf; do
  if (($("$query" | grep -c 127.0.0.1) != 2 * connections)); then
    echo "bench: $query misses connections" >&2
    exit 1
  fi
done

export BPFTRACE_PERF_RB_PAGES=4096
if skip_unless bpftrace "Lifetimes of connections"; then
  compare "Lifetimes of $connections connections, by tcp:::state-change" cpu lives_by_provider \
    bpftrace lives_by_bpftrace "tcp_life, with bytes" report_by_bpf untraced untraced
fi
connections=$((connections / 10))
if skip_unless strace "tcp_life without root"; then
  compare "tcp_life of $connections connections, by ptrace" cpu report_by_ptrace \
    "strace -yy" log_by_strace untraced untraced
fi
