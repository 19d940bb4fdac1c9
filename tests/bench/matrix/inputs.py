"""The rows of the matrix: how each file is made, and what the queries' terms mean in it."""
from dataclasses import dataclass, field, replace


@dataclass
class Input:
    # A shell command that writes it to standard output, with $size in megabytes. $NAME is the file
    # of another input.
    make: str
    terms: dict
    report: str
    # The peers that can read it: a table for DuckDB, a name for polars_peer.py, and mawk's programs.
    table: str = ""
    # In place of a query's own SQL.
    sql: dict = field(default_factory=dict)
    polars: str = ""
    awk: dict = field(default_factory=dict)
    # A command that turns the file into the text that mawk reads. Its cost is part of mawk's.
    printer: str = ""
    # If so, `make` writes the folder partial.out instead.
    is_folder: bool = False
    # Any other file that DuckDB's table needs, and the command that writes it.
    beside: tuple = ()
    # If so, every tool gets it from `cat`.
    is_piped: bool = False
    # In megabytes, for a format that is held in memory.
    largest: float = float("inf")
    # The queries whose answer would depend on the tool.
    omitted: tuple = ()


def terms(entry, exit, any, key, text, number, id, needle="orders", texted=None):
    return dict(entry=entry, exit=exit, any=any, key=key, text=text, number=number, id=id,
                needle=needle, texted=texted or entry)


def service(path):
    return terms("event:::start", "event:::end", "event:::", "args->service", path,
                 "args->duration_us", "args->span")


def service_table(path, source):
    return (f"SELECT epoch_ns(time::TIMESTAMP) AS time, tid, event = 'start' AS is_entry, "
            f"event = 'end' AS is_exit, service AS key, {path} AS text, duration_us AS number, "
            f"span AS id FROM {source}")


def counts(pattern, key):
    return f"{pattern} {{ n[{key}]++ }} END {{ for (key in n) print key, n[key] }}"


def entries_by_awk(pattern, number):
    """Counts system calls, which the text gives by number, under their names."""
    names = ('BEGIN { while ("cpp -dM -include sys/syscall.h /dev/null" | getline) '
             'if (sub(/^__NR_/, "", $2)) name[$3] = $2 } ')
    return {"count": f"{names} {pattern} {{ n[{number}]++ }} END {{ for (key in n) print name[key], n[key] }}"}


JSON_LINES = Input("make_trace jsonl $size", service("args->http.path"), "summary",
                   service_table("http.path", "read_ndjson('$file')"), polars="jsonl")

SPANS = terms("span:::begin", "span:::end", "span:::begin", "probefunc", "args->url.path",
              "args[0]->duration", "args[0]->id")
NOT_FOR_SPANS = ("ticks", "strings", "pairing", "print")

FOLDED = Input(
    "make_trace folded $size",
    terms("event:::sample", "event:::sample", "event:::sample", "probename", "probename",
          "args->samples", "ustack()"),
    "profile", omitted=("filter", "ticks", "strings", "pairing", "print", "view"))

CALLS = terms("syscall:::entry", "syscall:::return", "syscall:::", "probefunc", "execname", "arg0",
              "timestamp % 1000003", needle="writer")
STRACE_CALL = '(end = index($3, "(")) > 1'
STRACE_NAME = "substr($3, 1, end - 1)"

ROWS_OF_CALLS = ('syscall::: { printf("%d,%d,%s,%s,%d,%d\\n", timestamp, tid, execname, probefunc, '
                 'probename == "entry", arg0); }')
TO_PARQUET = (
    f"dtq -qr $file -n '{ROWS_OF_CALLS}' | duckdb -c \"COPY (FROM read_csv('/dev/stdin', "
    "header = false, columns = {time: 'BIGINT', tid: 'INTEGER', name: 'VARCHAR', call: 'VARCHAR', "
    "is_entry: 'BOOLEAN', arg0: 'BIGINT'})) TO 'rows.parquet'\" && cat rows.parquet")

INPUTS = {
    "jsonl": JSON_LINES,
    "jsonl.gz": replace(JSON_LINES, make="gzip -c $jsonl"),
    "jsonl.zst": replace(JSON_LINES, make="zstd -qc $jsonl"),
    "piped.jsonl": replace(JSON_LINES, make="cat $jsonl", is_piped=True, polars=""),
    "csv": Input("make_trace csv $size", service("args->path"), "summary",
                 service_table("path", "read_csv('$file')"), polars="csv"),
    "logfmt": Input(
        "make_trace logfmt $size", service("args->path"), "summary",
        awk={"count": counts('$3 == "event=start"', "substr($5, 9)"),
             "filter": counts('$3 == "event=start" && index($8, "orders")', "substr($5, 9)"),
             "print": '$3 == "event=end" { print substr($4, 5), substr($5, 9), substr($10, 13) }'}),
    "syslog": Input(
        "make_trace syslog $size",
        terms("event:::", "event:::", "event:::", "execname", "args->message",
              "strlen(args->message)", "args->message", needle="/orders"),
        "summary", omitted=("pairing",),
        awk={"count": counts("/^2/", 'substr($3, 1, index($3, "[") - 1)'),
             "filter": counts('index($0, "/orders")', 'substr($3, 1, index($3, "[") - 1)')}),
    "access": Input(
        "make_trace access $size",
        terms("event:::", "event:::", "event:::", "args->method", "args->path", "args->bytes",
              "args->client"),
        "http_summary", omitted=("pairing",),
        awk={"count": counts("", "substr($6, 2)"),
             "filter": counts('index($7, "orders")', "substr($6, 2)"),
             "ticks": "{ n[$4]++ } END { for (key in n) print n[key] }",
             "print": "{ print 0, substr($6, 2), $10 }"}),
    "pytorch.json": Input(
        "make_trace pytorch $size",
        terms("span:kernel::entry", "span:kernel::return", "span:::entry", "probefunc", "probefunc",
              "args[0]->duration", "args->External_id", needle="reduce"),
        "gpu_summary",
        "SELECT (e.ts * 1000)::BIGINT AS time, e.tid, e.cat = 'kernel' AS is_entry, "
        "is_entry AS is_exit, e.name AS key, key AS text, round(e.dur * 1000)::BIGINT AS number, "
        "e.args['External id'] AS id FROM (SELECT unnest(traceEvents) AS e FROM "
        "read_json('$file', maximum_object_size = 4000000000)) WHERE e.ph = 'X'",
        sql={"pairing": "SELECT key, sum(number) FROM t WHERE is_exit GROUP BY ALL"},
        omitted=("ticks",)),
    "otlp.json": Input(
        "make_trace otlp $size",
        SPANS, "span_summary",
        "SELECT true AS is_entry, true AS is_exit, s.name AS key, s.spanId AS id, "
        "s.attributes[1].value.stringValue AS text, "
        "s.endTimeUnixNano::BIGINT - s.startTimeUnixNano::BIGINT AS number FROM "
        "(SELECT unnest(resourceSpans[1].scopeSpans[1].spans) AS s FROM read_ndjson('$file'))",
        omitted=NOT_FOR_SPANS),
    "zipkin.json": Input(
        "make_trace zipkin $size", SPANS, "span_summary",
        "SELECT true AS is_entry, true AS is_exit, name AS key, id, tags['url.path'] AS text, "
        "duration * 1000 AS number FROM read_json('$file')", omitted=NOT_FOR_SPANS),
    "jaeger.json": Input("make_trace jaeger $size", SPANS, "span_summary", omitted=NOT_FOR_SPANS),
    "perfetto": Input(
        "make_trace perfetto $size",
        terms("span:::entry", "span:::return", "span:::entry", "probefunc", "args->path",
              "args[0]->duration", "args->id"), "span_summary"),
    "folded": FOLDED,
    "speedscope.json": replace(FOLDED, make="make_trace speedscope $size",
                               terms={**FOLDED.terms, "number": "args->weight"}),
    "pprof": replace(FOLDED, make="dtq -r $folded --format pprof"),
    "cpuprofile": replace(FOLDED, make="make_trace cpuprofile $size", largest=300,
                          terms={**FOLDED.terms, "number": "timestamp"}),
    "jfr": Input(
        "java $here/Requests.java $size requests.jfr && cat requests.jfr && rm requests.jfr",
        service("args->path"), "summary", printer="jfr print --events start",
        awk={"count": counts('$1 == "service"', "substr($3, 2, length($3) - 2)")}),
    "strace": Input(
        "make_trace strace $size",
        {**CALLS, "texted": "syscall::openat:entry", "text": "copyinstr(arg1)", "needle": "orders"},
        "count_syscalls",
        awk={"count": counts(STRACE_CALL, STRACE_NAME),
             "filter": counts('/ openat\\(/ && index($4, "orders")', '"openat"'),
             "ticks": '$3 != "<..." { n[int($2)]++ } END { for (key in n) print n[key] }'}),
    "perf.data": Input("record_load $size", CALLS, "count_syscalls"),
    "perf_script": Input("perf script -i ${perf_data}", CALLS, "count_syscalls",
                         awk=entries_by_awk('$5 == "raw_syscalls:sys_enter:"', "$7")),
    "ftrace": Input(
        "mawk '{ printf \"%16s-%-7d %s ..... %13s %s\\n\", $1, $2, $3, $4, "
        "substr($0, index($0, \"raw_syscalls:\") + 13) }' $perf_script", CALLS, "count_syscalls",
        awk=entries_by_awk('$5 == "sys_enter:"', "$7")),
    "trace.dat": Input("make_trace trace.dat $size", CALLS, "count_syscalls",
                       printer="trace-cmd report -N", awk=entries_by_awk('$4 == "sys_enter:"', "$6")),
    "ctf": Input(
        "perf data convert -i ${perf_data} --to-ctf partial.out >&2",
        terms("event:::sys_enter", "event:::sys_exit", "event:::", "lltostr(args->id)", "probename",
              "args->ret", "timestamp % 1000003", needle="enter"),
        "summary", is_folder=True, printer="babeltrace2",
        awk={"count": counts('/sys_enter/ && sub(/.* id = /, "")', "$1 + 0")}),
    "dtq": Input(
        "dtq record --force -o rows.dtq -r ${perf_data} && cat rows.dtq", CALLS, "count_syscalls",
        "SELECT time, tid, is_entry, NOT is_entry AS is_exit, call AS key, name AS text, "
        "arg0 AS number, time % 1000003 AS id FROM '$file.parquet'",
        beside=(".parquet", TO_PARQUET)),
}
