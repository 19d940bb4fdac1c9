"""The Python module, from wherever Python finds it."""

import math
import os
import re
import signal
import subprocess
import sys
import threading
import time
from datetime import timedelta
from pathlib import Path

import pytest

import dtq

pytestmark = pytest.mark.filterwarnings("error::dtq.TraceWarning")

LOG = """time,event,path,ms,status
2026-03-14T10:00:00Z,request,/a,1.5,200
2026-03-14T10:00:01Z,request,/b,20,500
2026-03-14T10:00:02Z,request,/a,2.5,200
"""
BY_PATH = "event::: { @n[args->path] = count(); }"


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text(LOG)
    return path


@pytest.fixture
def tracing():
    try:
        dtq.query("syscall::write:entry {}", command="true")
    except dtq.Error as error:
        pytest.skip(str(error))


def test_aggregations_are_mappings(log):
    result = dtq.query(
        """event::: {
            @n[args->path] = count(); @ms[args->path, args->status] = sum(args->ms); @ = count();
            @spread[args->path] = lquantize(args->status, 300, 400, 100); }
        END /0/ { @never = count(); }""",
        files=log,
    )
    assert result["@n"] == {"/a": 2, "/b": 1}
    assert result["@ms"] == {("/a", 200): 4.0, ("/b", 500): 20.0}
    assert isinstance(result["@ms"]["/b", 500], float)
    assert result["@"].value == 3
    assert result["@spread"] == {"/a": [(None, 299, 2)], "/b": [dtq.Bin(400, None, 1)]}
    assert result["@never"].value is None
    with pytest.raises(KeyError, match="@n"):
        result["n"]


def test_tables_have_rows_and_units(log):
    script = 'event::: { row("slow", "path", args->path, "took", as_duration(args->status)); }'
    table = dtq.query(script, files=[log])["slow"]
    assert table.columns == [("path", None, True), ("took", "ns", False)]
    assert table[1] == {"path": "/b", "took": 500}
    assert len(table) == len(list(table)) == 3


def test_values_cross_exactly(log):
    result = dtq.query(
        r"""BEGIN { @big = max(0xffffffffffffffffULL); @real = sum(0.1); @nan = sum(0.0 / 0.0);
                    @bytes["a\xff"] = count(); printf("%s\n", "é"); }""",
        files=log,
    )
    assert result["@big"].value == 2**64 - 1
    assert result["@real"].value == 0.1
    assert math.isnan(result["@nan"].value)
    assert [os.fsencode(key) for key in result["@bytes"]] == [b"a\xff"]
    assert result.output == "é\n\n"


def test_scripts_come_as_text_path_or_name(log, tmp_path):
    script = tmp_path / "a script.d"
    script.write_text(
        '#pragma D parameter least 0 "The lowest status"\n'
        "event::: /args->status >= $least/ { @ = count(); }"
    )
    assert dtq.query(script, files=log, parameters={"least": 500})["@"].value == 1
    assert dtq.query("summary", files=log).output == dtq.query(files=log).output != ""


def test_a_trace_can_be_cut_and_told_how_to_be_read(log):
    assert dtq.query(BY_PATH, files=log, start=0.5, end=timedelta(seconds=2))["@n"] == {"/b": 1}
    reading = {"field_type": ["status=string"]}
    typed = dtq.query("event::: { @[args->status] = count(); }", files=log, reading=reading)
    assert typed["@"] == {"200": 2, "500": 1}


def test_mistakes_raise_with_the_programs_message(log, tmp_path):
    with pytest.raises(dtq.Error, match="pth"):
        dtq.query("event::: { @[args->pth] = count(); }", files=log)
    with pytest.raises(dtq.Error, match="absent.csv"):
        dtq.query(BY_PATH, files=tmp_path / "absent.csv")
    with pytest.raises(dtq.Error, match="no_such_script"):
        dtq.query("no_such_script", files=log)
    for events in ({}, {"files": []}, {"files": log, "command": "true"}):
        with pytest.raises(dtq.UsageError):
            dtq.query(BY_PATH, **events)
    with pytest.raises(ValueError, match="null byte"):
        dtq.query(BY_PATH, files="log.csv\0.gz")


def test_nothing_goes_wrong_in_silence(log):
    with pytest.warns(dtq.TraceWarning, match="zero"):
        assert dtq.query("event::: { @ = sum(1 / (args->status - 200)); }", files=log).doubts
    with pytest.raises(dtq.QueryFailed, match="too few") as failure:
        dtq.query(BY_PATH + ' END { assert(0, "too few"); }', files=log)
    assert failure.value.result["@n"]["/a"] == 2


def test_a_check_gives_or_raises_its_verdict(log, tmp_path):
    verdict = dtq.check("event::: { assert(args->ms < 30); }", files=log)
    assert ("assertion", "passed") in [(each.kind, each.outcome) for each in verdict.findings]
    with pytest.raises(AssertionError, match="/b is slow") as failure:
        dtq.check('event::: { assert(args->ms < 10, "%s is slow", args->path); }', files=log)
    assert failure.value.verdict.status == 3

    baseline = tmp_path / "log.baseline"
    dtq.check(BY_PATH, files=log, baseline=baseline, update_baseline=True)
    log.write_text(LOG + LOG.splitlines(keepends=True)[-1])
    dtq.check(BY_PATH, files=log, baseline=baseline, tolerance="50%")
    with pytest.raises(dtq.CheckFailed, match="grew from 2 to 3"):
        dtq.check(BY_PATH, files=log, baseline=baseline)


def test_a_command_is_traced(tracing, tmp_path):
    result = dtq.query(
        "syscall::write:entry { @[args->count] = count(); @from[ustack(1)] = count(); }",
        command=["sh", "-c", 'printf 12345 >"$0"; exit 7', tmp_path / "a file"],
    )
    assert result["@"] == {5: 1}
    assert [len(stack) for stack in result["@from"]] == [1]
    assert result.returncode == 7
    dtq.check("no_network", command="ls -d /")
    with pytest.raises(dtq.CheckFailed) as failure:
        dtq.check("no_network", command="sleep 60", timeout=0.2)
    assert failure.value.verdict.status == 5


def test_other_threads_run_meanwhile(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    # The query cannot end unless this thread runs while it waits.
    threading.Timer(0.2, pipe.write_text, [LOG]).start()
    assert dtq.query(BY_PATH, files=pipe)["@n"]["/a"] == 2


def interrupt(call, has_begun):
    child = subprocess.Popen(
        [sys.executable, "-c", f"import dtq\ntry: {call}\nexcept KeyboardInterrupt: print('out')"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        has_begun(child)
        child.send_signal(signal.SIGINT)
        assert child.wait(30) == 0
        assert child.stdout.read() == "out\n"
    finally:
        child.kill()


def test_ctrl_c_ends_a_command(tracing):
    sleeper = []
    call = "dtq.query('syscall:::entry {}', command=['sh', '-c', 'echo $$; exec sleep 100'])"
    interrupt(call, lambda child: sleeper.append(child.stdout.readline().strip()))
    assert not Path("/proc", sleeper[0]).exists()


def test_ctrl_c_ends_the_reading_of_a_silent_pipe():
    def feed(child):
        child.stdin.write(LOG + LOG.splitlines(keepends=True)[-1] * 20000)
        child.stdin.flush()
        time.sleep(0.3)

    interrupt(f"dtq.query('{BY_PATH}', files='-')", feed)


@pytest.fixture
def mixed(log):
    return dtq.query(
        r"""event::: {
            @n[args->path] = count(); @sizes[args->path] = quantize(args->status);
            row("all", "path", args->path, "ms", args->ms, "large", 0xffffffffffffffffULL,
                "note", args->status == 500 ? "bad \xff" : NULL); }
        event::: /args->status == 0/ { row("none", "path", "x"); }""",
        files=log,
    )


def test_polars_takes_results_as_they_are(mixed):
    polars = pytest.importorskip("polars")
    assert polars.DataFrame(mixed["@n"]).rows() == [("/b", 1), ("/a", 2)]
    assert polars.DataFrame(mixed["@sizes"]).row(0) == ("/a", 128, 255, 2)
    assert polars.DataFrame(mixed["all"]).rows()[:2] == [
        ("/a", 1.5, 2**64 - 1, None),
        ("/b", 20.0, 2**64 - 1, r"bad \xff"),
    ]
    assert polars.DataFrame(mixed["none"]).shape == (0, 1)


def test_pandas_and_duckdb_take_results_as_they_are(mixed):
    pandas, duckdb = pytest.importorskip("pandas"), pytest.importorskip("duckdb")
    assert pandas.DataFrame.from_arrow(mixed["all"])["ms"].sum() == 24
    counts = mixed["@n"]
    assert duckdb.sql("select sum(value) from counts").fetchall() == [(sum(counts.values()),)]


def test_arrow_data_is_valid_and_outlives_its_result(tmp_path):
    pyarrow = pytest.importorskip("pyarrow")
    folded = tmp_path / "stacks.folded"
    folded.write_text("main;parse 3\nmain 1\n")
    table = pyarrow.table(dtq.query("profile::: { @[ustack()] = count(); }", files=folded)["@"])
    table.validate(full=True)
    assert table.to_pydict() == {"key1": [["main"], ["parse", "main"]], "value": [1, 3]}


def test_the_manuals_examples_run(tracing, monkeypatch):
    docs = Path(__file__).resolve().parents[2] / "docs"
    monkeypatch.chdir(docs / "example")
    names = {}
    blocks = re.findall(r"```python\n(.*?)```", (docs / "python.md").read_text(), re.S)
    for block in sorted(blocks, key=needs_frames):
        if needs_frames(block):
            pytest.importorskip("polars")
        exec(block, names)
        if "def test_" in block:
            names["test_ls_keeps_off_the_network"]()


def needs_frames(code):
    return "polars" in code
