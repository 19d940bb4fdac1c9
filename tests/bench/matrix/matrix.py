"""Times each query on each input in each size, beside every peer that can answer it.

It runs in the folder of the files, with the programs on its PATH, and prints a line for each
cell, as `results` in measure.sh takes it. INPUTS, QUERIES and SIZES in the environment choose some, by their names.
"""
import os
import shutil
import statistics
import string
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from inputs import INPUTS
from queries import QUERIES, TOOLS

HERE = Path(__file__).parent
POLARS = os.environ.get("POLARS") or None
RUNS = int(os.environ.get("RUNS", 5))
# A slow command gets no more runs once it has taken this many seconds in all.
PATIENCE = 3
ALONE = "dtq -j 1"


@dataclass
class Cost:
    cpu: float
    wall: float
    megabytes: float


def chosen(variable, names):
    return os.environ.get(variable, "").split() or names


def fill(text, /, **values):
    return string.Template(text).safe_substitute(values)


def keep(path, command, source=None, is_folder=False):
    """Makes the file from the command's output, unless it is there and newer than the source."""
    if not path.exists() or (source and path.stat().st_mtime < source.stat().st_mtime):
        print(f"Making {path}...", file=sys.stderr)
        for old in (path, "partial.out"):
            subprocess.run(["rm", "-rf", old], check=True)
        with open(os.devnull if is_folder else "partial.out", "wb") as out:
            subprocess.run(["bash", "-c", command], stdout=out, check=True)
        os.rename("partial.out", path)


def file_of(name, size):
    row, path = INPUTS[name], Path(f"{size}.{name}")
    others = {other.replace(".", "_"): other for other in INPUTS}
    needed = {term: file_of(others[term], size)
              for term in string.Template(row.make).get_identifiers() if term in others}
    keep(path, fill(row.make, size=size, here=HERE, **needed), *needed.values(),
         is_folder=row.is_folder)
    if row.beside and shutil.which("duckdb"):
        keep(Path(f"{path}{row.beside[0]}"), fill(row.beside[1], file=path), path)
    return path


def run(command, piped, output):
    """The cost of `cat` is left out. Polars tells its own, which leaves out its import."""
    cat = subprocess.Popen(["cat", piped], stdout=subprocess.PIPE) if piped else None
    with open(output, "wb") as out, open("messages", "wb") as messages:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=cat.stdout if cat else subprocess.DEVNULL, stdout=out,
                                 stderr=messages)
        _, status, usage = os.wait4(child.pid, 0)
        cost = Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, 0)
    if cat:
        cat.stdout.close()
        cat.wait()
    if status != 0:
        raise RuntimeError(Path("messages").read_text(errors="replace")[-300:].strip())
    if POLARS in command:
        cost.cpu, cost.wall = map(float, Path("messages").read_text().split()[-2:])
    return cost


def first_run(command, piped):
    """Leaves the command's output in `answer`."""
    cost = run(["time", "-f", "%M", "-o", "peak", *command], piped, "answer")
    cost.megabytes = int(Path("peak").read_text()) / 1024
    return cost


def measure(commands, firsts, piped):
    """The tools take turns, so that a busy spell of the machine falls on all."""
    costs = {tool: [first] for tool, first in firsts.items()}
    for _ in range(RUNS):
        for tool, so_far in costs.items():
            if sum(cost.wall for cost in so_far) < PATIENCE:
                so_far.append(run(commands[tool], piped, os.devnull))
    # The first run has written to a file, so it counts only if it is the only one.
    return {tool: Cost(statistics.median(cost.cpu for cost in later or [first]),
                       statistics.median(cost.wall for cost in later or [first]), first.megabytes)
            for tool, (first, *later) in costs.items()}


def answer():
    return sorted(filter(None, Path("answer").read_bytes().split(b"\n")))


def agree(ours, theirs, tolerance):
    def is_near(own, other):
        (key, value), (other_key, other_value) = own.rsplit(b" ", 1), other.rsplit(b" ", 1)
        return key == other_key and abs(int(value) - int(other_value)) <= tolerance * abs(int(value))

    return ours == theirs or (tolerance and len(ours) == len(theirs) and all(map(is_near, ours, theirs)))


def peers_of(row, query, path, origin):
    file = "/dev/stdin" if row.is_piped else path
    peers = {}
    if row.table and shutil.which("duckdb"):
        sql = f"WITH t AS NOT MATERIALIZED ({row.table}) {row.sql.get(query, QUERIES[query].sql)}"
        peers["DuckDB"] = ["duckdb", "-init", os.devnull, "-list", "-noheader", "-separator", " ", "-c",
                           fill(sql, file=file, origin=origin, needle=row.terms["needle"])]
    if row.polars and POLARS:
        peers["Polars"] = [POLARS, HERE / "polars_peer.py", row.polars, file, query, origin]
    if query in row.awk and row.printer:
        peers[f"{row.printer.split()[0]} | mawk"] = [
            "bash", "-c", f'set -o pipefail; {row.printer} "$0" | mawk "$1"', file, row.awk[query]]
    elif query in row.awk:
        peers["mawk"] = ["mawk", row.awk[query], file]
    return peers


def our_command(row, query, path):
    file = "-" if row.is_piped else path
    script = fill(QUERIES.get(query, QUERIES["count"]).script, **row.terms)
    return {
        "report": ["dtq", "-r", file, "-s", row.report],
        "check": ["dtq", "check", "--allow", "lost-events", "-qr", file, "-n", script + ' END { assert(1, "ends"); }'],
        "record": ["dtq", "record", "--force", "-o", "rows.dtq", "-r", file],
        "view": ["dtq", "view", "-o", "page.html", file],
        "library": ["library_client", file, script],
        "one thread": ["dtq", "-j1", "-qr", file, "-n", script],
    }.get(query, ["dtq", "-qr", file, "-n", script])


def time_cell(row, query, path, origin):
    """dtq's cost, and the names and costs of the best peer and of dtq on one thread."""
    piped = path if row.is_piped else None
    commands = peers_of(row, query, path, origin) if query in QUERIES else {}
    if query == "count":
        commands[ALONE] = our_command(row, "one thread", path)
    firsts = {"dtq": first_run(our_command(row, query, path), piped)}
    expected = answer()
    if query in QUERIES and not expected:
        sys.exit(f"bench: {query} on {path} gives no answer")
    for peer, command in commands.items():
        try:
            firsts[peer] = first_run(command, piped)
        except RuntimeError as failure:
            print(f"bench: {peer} fails at {query} on {path}: {failure}", file=sys.stderr)
            continue
        if not agree(expected, answer(), QUERIES[query].tolerance):
            sys.exit(f"bench: {peer} and dtq disagree on {query} of {path}")
    costs = measure({**commands, "dtq": our_command(row, query, path)}, firsts, piped)
    ours = costs.pop("dtq")
    alone = [(ALONE, costs.pop(ALONE))] if ALONE in costs else []
    return ours, sorted(costs.items(), key=lambda peer: peer[1].cpu)[:1] + alone


def main():
    for size in chosen("SIZES", ["1", "300", "3000"]):
        for name in chosen("INPUTS", INPUTS):
            if int(size) > INPUTS[name].largest:
                continue
            row, path = INPUTS[name], file_of(name, size)
            origin = subprocess.run(
                ["dtq", "-qr", path, "-n", 'BEGIN { printf("%d", timestamp); exit(0); }'],
                capture_output=True, text=True).stdout.strip()
            for query in chosen("QUERIES", [*QUERIES, *TOOLS]):
                if query in row.omitted:
                    continue
                ours, peers = time_cell(row, query, path, origin)
                for peer, theirs in peers or [("", Cost("", "", ""))]:
                    line = [f"{name}, {size} MB: {query}", "s", ours.cpu, peer, theirs.cpu, ours.wall,
                            theirs.wall, ours.megabytes]
                    print(*line, sep="\t", flush=True)


main()
