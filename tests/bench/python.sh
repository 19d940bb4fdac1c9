#!/usr/bin/env bash
# What sampling costs a Python program, beside py-spy, and whether the two agree on where its time
# goes. PYTHON names the interpreter.
#
# shellcheck disable=SC2317 # compare() calls the queries
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$(realpath "$0")")/measure.sh"

python=${PYTHON-/usr/bin/python3}
rate=${RATE-997}
PATH=$PATH:$build/py-spy/bin
skip_unless py-spy "Python stacks" || exit 0

cat >work.py <<'END'
import json, re, sys, zlib

records = [{"id": n, "name": f"item {n * 7919 % 1000}", "tags": ["a", "b"]} for n in range(2000)]
text = json.dumps(records)

def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
def squares(n): yield from (i * i for i in range(n))

def job_calls(): fib(22)
def job_generators(): sum(squares(30000))
def job_json(): json.loads(json.dumps(records))
def job_regex(): re.findall(r"item (\d+)", text * 4)
def job_sort(): sorted(records * 4, key=lambda record: record["name"])
def job_zlib(): zlib.compress(text.encode())

for _ in range(int(sys.argv[1])):
    for job in job_calls, job_generators, job_json, job_regex, job_sort, job_zlib:
        job()
END
work=("$python" work.py "${ROUNDS-200}")

alone() { "${work[@]}"; }
sample() {
  "$dtq" -q -x backend="$1" --format folded -n "profile-$rate { @[ustack()] = count(); }" \
    -c "${work[*]}"
}
with_bpf() { sample bpf; }
without_bpf() { sample ptrace; }
spy() {
  # It may fail once its program has ended, after it has written its answer.
  rm -f spy.txt
  py-spy record -r "$rate" -f raw -F -o spy.txt "$@" -- "${work[@]}" &>/dev/null || true
  cat spy.txt
}
spy_native() { spy --native; }

# shares QUERY: each job, with its share of the samples in percent.
shares() {
  "$1" | mawk 'match($0, /job_[a-z]+/) { count[substr($0, RSTART, RLENGTH)] += $NF; all += $NF }
    END { for (job in count) print job, 100 * count[job] / all }' | sort
}

result "A Python program: most that a job's share differs" % "$(join <(shares with_bpf) <(shares spy) |
  mawk '{ gap = $2 > $3 ? $2 - $3 : $3 - $2; most = gap > most ? gap : most } END { print most }')" py-spy
compare "A Python program, sampled at $rate Hz" cpu with_bpf "dtq without BPF" without_bpf \
  py-spy spy "py-spy --native" spy_native "no profiler" alone
