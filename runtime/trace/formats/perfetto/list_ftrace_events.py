#!/usr/bin/env python3
"""Prints ftrace_events.inc, given the folder of a checkout of Perfetto."""

import re
import sys
from pathlib import Path

# Perfetto replaces these addresses with the numbers of interned symbols.
SYMBOLS = {
    "sched_blocked_reason.caller", "workqueue_queue_work.function",
    "workqueue_activate_work.function", "workqueue_execute_start.function",
    "workqueue_execute_end.function", "funcgraph_entry.func", "funcgraph_exit.func",
    "mm_shrink_slab_start.shrink", "hrtimer_expire_entry.function",
}
GROUPS_WITH_DEVICES = {"block", "ext4", "f2fs", "filemap"}
LETTERS = {"int32": "i", "uint32": "l", "int64": "l", "bool": "l", "uint64": "u", "string": "s"}


def letter_of(group: str, event: str, name: str, kind: str) -> str:
    if f"{event}.{name}" in SYMBOLS:
        return "k"
    if kind == "uint64" and name in ("dev", "s_dev", "old_dev") and group in GROUPS_WITH_DEVICES:
        return "d"
    return LETTERS[kind]


def main() -> None:
    root = Path(sys.argv[1])
    protos = "".join(path.read_text() for path in root.glob("protos/perfetto/trace/ftrace/*.proto"))
    protos = re.sub(r"//.*", "", protos)
    bodies = dict(re.findall(r"^message (\w+) \{(.*?)^\}", protos.replace("{}", "{\n}"), re.M | re.S))
    messages = {int(number): message for message, number in
                re.findall(r"(\w+FtraceEvent)\s+\w+\s+=\s+(\d+);", bodies["FtraceEvent"])}
    table = (root / "src/traced/probes/ftrace/event_info.cc").read_text()
    events = re.findall(r'^ {6}\{"(\w+)",\s+"([\w-]+)",.*?kUnsetFtraceId,\s+(\d+),', table, re.M | re.S)
    print("// Made by list_ftrace_events.py. See ftrace_schema.cpp.")
    for event, group, number in sorted(events, key=lambda found: int(found[2])):
        fields = re.findall(r"^  (optional|repeated) (\w+) (\w+) = (\d+)",
                            bodies[messages[int(number)]], re.M)
        words = [f"{tag}{letter_of(group, event, name, kind)}{'*' * (label == 'repeated')}:{name}"
                 for label, kind, name, tag in fields if kind in LETTERS]
        print(f'{{{number}, "{" ".join([group, event, *words])}"}},')


if __name__ == "__main__":
    main()
