#!/usr/bin/env bash
# A large pprof profile beside `go tool pprof`, and the memory that a large PyTorch trace takes.
# GIGABYTES is the size of that trace, which is made in a pipe and waits in temporary files.
#
# The awk programs are in single quotes on purpose, and the queries are called by name.
# shellcheck disable=SC2016,SC2317
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"
PATH=$PATH:$build/go/bin

# make_stacks COUNT: folded stacks of 8 to 31 frames, in a program of 5,000 functions. Each function
# calls three others, and one of them most often.
make_stacks() {
  mawk -v count="$1" 'BEGIN {
    srand(1)
    for (line = 0; line < count; line++) {
      stack = "shop`main.main"
      name = int(50 ^ rand())
      for (depth = 7 + int(rand() * 24); depth > 0; depth--) {
        stack = stack ";shop`example.com/shop/part" name % 40 ".(*Server).step" name
        name = (name * 31 + int(4 ^ rand()) * 977) % 5000
      }
      print stack, 1 + int(rand() * 4)
    }
  }'
}

top_dtq() { "$dtq" -r "$input" -s profile cutoff=0 --format csv 2>/dev/null; }
tidy_top_dtq() { mawk -F '[,`]' 'NR > 1 && NF == 5 { print $5, $2 }'; }

top_pprof() { "$pprof" -top -symbolize=none -nodefraction=0 "$input"; }
tidy_top_pprof() { mawk '$2 ~ /[0-9]%$/ && $1 > 0 { print $NF, $1 }'; }

graph_dtq() { "$dtq" -r "$input" -s profile mode=stack; }
graph_pprof() { "$pprof" -tree -symbolize=none "$input"; }

# make_trace LAUNCHES: as torch.profiler writes it, with all the operators first. Then comes each
# kernel with the call that launched it, a flow between them, and a call whose flow has only an end.
make_trace() {
  mawk -v launches="$1" '
    function slice(category, name, pid, tid, time, duration, arguments) {
      printf "  {\n    \"ph\": \"X\", \"cat\": \"%s\", \"name\": \"%s\", \"pid\": %d, \"tid\": %d,\n" \
        "    \"ts\": %.3f, \"dur\": %.3f,\n    \"args\": {\n      \"External id\": %d, %s\n    }\n  },\n",
        category, name, pid, tid, time, duration, launch + 1, arguments
    }
    function flow(phase, id, pid, tid, time) {
      printf "  {\n    \"ph\": \"%s\", \"id\": %d, \"pid\": %d, \"tid\": %d, \"ts\": %.3f,\n" \
        "    \"cat\": \"ac2g\", \"name\": \"ac2g\"%s\n  },\n", phase, id, pid, tid, time,
        phase == "f" ? ", \"bp\": \"e\"" : ""
    }
    function call(name, id, time, phase) {
      slice("cuda_runtime", name, 900, 900, time, 4, "\"cbid\": 211, \"correlation\": " id)
      flow(phase, id, 900, 900, time)
    }
    BEGIN {
      kinds = split("addmm conv2d relu_ layer_norm softmax copy_ mul bmm", kind)
      print "{\n  \"schemaVersion\": 1,\n  \"deviceProperties\": [],\n  \"traceEvents\": ["
      for (launch = 0; launch < launches; launch++) {
        time = 4e12 + launch * 50
        slice("cpu_op", "aten::linear", 900, 900, time, 40, "\"Ev Idx\": " 2 * launch)
        slice("cpu_op", "aten::" kind[1 + launch % kinds], 900, 900, time + 5, 30,
          "\"Ev Idx\": " 2 * launch + 1)
      }
      for (launch = 0; launch < launches; launch++) {
        time = 4e12 + launch * 50
        id = 2 * launch + 1
        call("cudaStreamIsCapturing", id++, time + 10, "f")
        slice("kernel", "void at::native::vectorized_elementwise_kernel<4, Functor" launch % 200 \
          "<float>, at::detail::Array<char*, 3> >(int, at::detail::Array<char*, 3>)", 0, 7,
          time + 100 + launch % 13, 20, "\"queued\": 0, \"device\": 0, \"context\": 1, " \
          "\"stream\": 7, \"correlation\": " id ", \"registers per thread\": 47, \"shared memory\": " \
          "0, \"blocks per SM\": 8, \"warps per SM\": 64, \"grid\": [864, 1, 1], \"block\": [256, 1, 1]")
        flow("f", id, 0, 7, time + 100 + launch % 13)
        call("cudaLaunchKernel", id, time + 20, "s")
      }
      print "  {\"ph\": \"M\", \"name\": \"process_name\", \"pid\": 900, \"args\": {\"name\": \"python\"}}"
      print "  ]\n}"
    }'
}

time_pprof() {
  # Go builds the tool when it is first used, and this gives the program itself.
  pprof=$(go tool -n pprof)
  input=large.pprof
  if [[ ! -s $input ]]; then
    make_stacks 600000 | "$dtq" -r - --format pprof -o "$input" \
      -qn 'event:::sample { @[ustack()] = sum(args->samples); }'
  fi
  agree top_dtq top_pprof
  compare "The functions of a pprof profile" cpu top_dtq "go tool pprof -top" top_pprof
  compare "With callers and callees" cpu graph_dtq "go tool pprof -tree" graph_pprof
}

# Each of the eight operators launches as many kernels, of 20 microseconds.
measure_gpu_summary() {
  local gigabytes=${GIGABYTES-4} launches
  launches=$(make_trace 80000 | wc -c | mawk -v size="$gigabytes" '{
    print 8 * int(size * 1e9 / $1 * 10000) }')
  make_trace "$launches" |
    /usr/bin/time -f '%U %S %M' -o usage "$dtq" -r - -s gpu_summary top=0 --format csv >summary.csv
  if (($(grep -c "^operators,*$((launches / 8)),$((launches * 2500))," summary.csv) != 8)); then
    echo "bench: gpu_summary gives the wrong answer" >&2
    exit 1
  fi
  mawk -v size="$gigabytes" '{ printf "\ngpu_summary on %s GB\n  %.1f s of CPU time and %.0f MB\n",
    size, $1 + $2, $3 / 1024 }' usage
}

if skip_unless go "pprof"; then
  time_pprof
fi
measure_gpu_summary
