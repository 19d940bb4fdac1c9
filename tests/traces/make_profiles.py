#!/usr/bin/env python3
"""Writes the small binary profiles and traces beside this script, byte by byte."""

import struct
from pathlib import Path

FOLDER = Path(__file__).parent
SECOND = 1_000_000_000
START = 1_700_000_000 * SECOND


def varint(number: int) -> bytes:
    number &= 2**64 - 1
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(tag: int, *values: int | str | bytes) -> bytes:
    """A protobuf field: a number, a text, or a message made of parts."""
    if values and isinstance(values[0], int):
        return varint(tag << 3) + varint(values[0])
    body = b"".join(v.encode() if isinstance(v, str) else bytes(v) for v in values)
    return varint(tag << 3 | 2) + varint(len(body)) + body


def numbers(tag: int, *values: int) -> bytes:
    """A message whose fields are numbers, with tags from 1."""
    return field(tag, *(field(i, value) for i, value in enumerate(values, 1)))


class Strings(list[str]):
    def place(self, text: str) -> int:
        if text not in self:
            self.append(text)
        return self.index(text)


PprofSample = tuple[list[int], list[int], dict[str, str | int]]


def pprof(types: list[tuple[str, str]], samples: list[PprofSample], default: str = "") -> bytes:
    strings = Strings([""])
    place = strings.place
    out = b"".join(numbers(1, place(name), place(unit)) for name, unit in types)
    for locations, values, labels in samples:
        out += field(2, field(1, *map(varint, locations)), field(2, *map(varint, values)), *(
            numbers(3, place(key), 0, value) if isinstance(value, int) else
            numbers(3, place(key), place(value)) for key, value in labels.items()))
    out += numbers(3, 1, 0x400000, 0x500000, 0x1000, place("/usr/bin/shop"))
    # Location 3 is hash() inlined into lookup(), and location 4 has no name.
    lines: list[list[int]] = [[1], [2], [4, 3], []]
    for location, functions in enumerate(lines, 1):
        out += field(4, field(1, location), field(2, 1), field(3, 0x400000 + 16 * location),
                     *(numbers(4, function, 10) for function in functions))
    for function, name in enumerate(["main", "serve", "_Z6lookupi", "hash"], 1):
        out += numbers(5, function, place(name), place(name))
    out += numbers(11, place(types[-1][0]), place(types[-1][1])) + field(12, 10_000_000)
    return out + field(9, START) + field(14, place(default)) + b"".join(field(6, s) for s in strings)


def fixed64(tag: int, packed: bytes) -> bytes:
    return varint(tag << 3 | 1) + packed


def otlp() -> bytes:
    """The same spans as orders.otlp.json."""
    def pair(tag: int, key: str, value: bytes) -> bytes:
        return field(tag, field(1, key), field(2, value))

    def span(own: int, parent: int, name: str, kind: int, start: int, end: int,
             *rest: bytes) -> bytes:
        times = [fixed64(tag, struct.pack("<Q", START + ms * 1_000_000))
                 for tag, ms in [(7, start), (8, end)]]
        return field(2, field(1, (0xABC).to_bytes(16, "big")), field(2, own.to_bytes(8, "big")),
                     field(4, parent.to_bytes(8, "big") if parent else b""), field(5, name),
                     field(6, kind), *times, *rest)

    def group(service: str, *spans: bytes) -> bytes:
        return field(1, field(1, pair(1, "service.name", field(1, service))),
                     field(2, field(1, field(1, "tracer")), *spans))

    return group("db", span(3, 2, "query", 2, 20, 50, pair(9, "db.rows", field(3, 7)),
                            field(15, field(2, "deadlock"), field(3, 2)))) + group(
        "web", span(2, 1, "call", 3, 10, 100, pair(9, "cached", field(2, 0)), pair(
            9, "hosts", field(5, field(1, field(1, "a")), field(1, field(1, "b"))))),
        span(1, 0, "GET /orders", 2, 10, 100, pair(9, "http.status_code", field(3, 500)),
             pair(9, "load", fixed64(4, struct.pack("<d", 0.75)))))


# Each member is a name, a type, and perhaps "pool", "array" or an annotation with its value.
EVENT = ["startTime long Timestamp=TICKS"]
JFR_TYPES: dict[str, list[str]] = {
    "long": [], "int": [], "boolean": [], "float": [], "java.lang.String": [],
    "jdk.jfr.Timestamp": ["value java.lang.String"],
    "jdk.jfr.Timespan": ["value java.lang.String"],
    "java.lang.Thread": ["osName java.lang.String", "osThreadId long",
                         "javaName java.lang.String", "javaThreadId long"],
    "jdk.types.Symbol": ["string java.lang.String"],
    "java.lang.Class": ["name jdk.types.Symbol pool"],
    "jdk.types.Method": ["type java.lang.Class pool", "name jdk.types.Symbol pool"],
    "jdk.types.StackFrame": ["method jdk.types.Method pool", "lineNumber int"],
    "jdk.types.StackTrace": ["truncated boolean", "frames jdk.types.StackFrame array"],
    "jdk.types.Space": ["used long", "share float"],
    "profiler.WallClockSample": EVENT + ["sampledThread java.lang.Thread pool",
                                         "stackTrace jdk.types.StackTrace pool", "samples int"],
    "jdk.ExecutionSample": EVENT + ["sampledThread java.lang.Thread pool",
                                    "stackTrace jdk.types.StackTrace pool"],
    "shop.Wait": EVENT + ["duration long Timespan=TICKS", "eventThread java.lang.Thread pool",
                          "stackTrace jdk.types.StackTrace pool", "lock java.lang.Class pool",
                          "reason java.lang.String", "limit long Timespan=MILLISECONDS",
                          "change int", "heap jdk.types.Space"],
    "shop.Unused": EVENT,
}
JFR_IDS = {name: number for number, name in enumerate(JFR_TYPES, 10)}


def java(*values: int | str | bytes) -> bytes:
    """Texts are in Java's own units of 16 bits."""
    def encode(value: int | str | bytes) -> bytes:
        if isinstance(value, str):
            return b"\4" + varint(len(value)) + b"".join(varint(ord(c)) for c in value)
        return varint(value) if isinstance(value, int) else value
    return b"".join(map(encode, values))


def jfr_event(*values: int | str | bytes) -> bytes:
    body = java(*values)
    size = len(body) + 2
    return bytes([size & 127 | 128, size >> 7]) + body


def jfr_metadata() -> bytes:
    strings = Strings()

    def element(name: str, attributes: dict[str, object], *children: bytes) -> bytes:
        places = [strings.place(str(text)) for pair in attributes.items() for text in pair]
        return java(strings.place(name), len(attributes), *places, len(children), *children)

    def member(text: str) -> bytes:
        name, its_type, more = (text.split() + [""])[:3]
        attributes: dict[str, object] = {"name": name, "class": JFR_IDS[its_type]}
        if "=" in more:
            kind, value = more.split("=")
            return element("field", attributes, element(
                "annotation", {"class": JFR_IDS["jdk.jfr." + kind], "value": value}))
        if more:
            attributes.update({"constantPool": "true"} if more == "pool" else {"dimension": "1"})
        return element("field", attributes)

    def declaration(name: str, members: list[str]) -> bytes:
        attributes: dict[str, object] = {"name": name, "id": JFR_IDS[name]}
        if members[:1] == EVENT or name.startswith("jdk.jfr."):
            attributes["superType"] = (
                "jdk.jfr.Event" if members[:1] == EVENT else "java.lang.annotation.Annotation")
        if name == "jdk.types.Symbol":
            attributes["simpleType"] = "true"
        return element("class", attributes, *map(member, members))

    classes = [declaration(name, members) for name, members in JFR_TYPES.items()]
    root = element("root", {}, element("metadata", {}, *classes), element("region", {}))
    return jfr_event(0, 0, 0, 1, len(strings), *strings, root)


def jfr_chunk(second: int, leaf: str, by_wall_clock: bool = False) -> bytes:
    """A tick is a microsecond. Each chunk has the same keys, for another innermost method."""
    pools = {
        "java.lang.String": [java("full")],
        "java.lang.Thread": [java("java", 41, "main", 1), java(b"\0", 0, "käufer", 7)],
        "jdk.types.Symbol": [java("com/shop/Cart"), java("run"), java(leaf)],
        "java.lang.Class": [java(1)],
        "jdk.types.Method": [java(1, 2), java(1, 3)],
        "jdk.types.StackTrace": [java(0, 2, 2, 30, 1, 12), java(0, 1, 1, 11)],
    }
    sample, wait = JFR_IDS["jdk.ExecutionSample"], JFR_IDS["shop.Wait"]
    events = (jfr_event(sample, 1300, 1, 1) + jfr_event(sample, 1100, 2, 2) +
              jfr_event(wait, 1050, 150, 1, 1, 1, b"\2", 1, 3, 2**32 - 5, 64,
                        struct.pack(">f", 0.5)))
    if by_wall_clock:
        idle = JFR_IDS["profiler.WallClockSample"]
        events = jfr_event(idle, 1300, 1, 1, 5) + jfr_event(idle, 1100, 2, 2, 1)
    checkpoint = jfr_event(1, 0, 0, 0, 0, len(pools), *(
        java(JFR_IDS[name], len(pool), *(java(key, value) for key, value in enumerate(pool, 1)))
        for name, pool in pools.items()))
    body = events + checkpoint + jfr_metadata()
    first = 68 + len(events)
    return b"FLR\0" + struct.pack(">2H7qI", 2, 0, 68 + len(body), first, first + len(checkpoint),
                                  START + second * SECOND, SECOND, 1000, 1_000_000, 1) + body


FILES = {
    "cpu.pprof": pprof([("samples", "count"), ("cpu", "nanoseconds")], [
        ([3, 2, 1], [3, 30_000_002], {"route": "/cart"}),
        ([2, 1], [1, 60_000_000], {"route": "/pay", "request id": 7}),
        ([4, 1], [1, 10_000_000], {})]),
    "heap.pprof": pprof(
        [("alloc_objects", "count"), ("alloc_space", "bytes"), ("inuse_space", "bytes")],
        [([3, 2, 1], [5_000_000_000, 9000, 0], {}), ([2, 1], [2, 1000, 1000], {})], "alloc_space"),
    "cart.jfr": jfr_chunk(0, "add") + jfr_chunk(1, "pay"),
    "wall.jfr": jfr_chunk(0, "add", by_wall_clock=True),
    "kinds.pprof": pprof(
        [("cpu", "nanoseconds"), ("alloc-samples", "count"), ("lock-time", "nanoseconds")],
        [([3, 2, 1], [30, 0, 0], {}), ([2, 1], [0, 4, 0], {})]),
    "orders.otlp.pb": otlp(),
}

for file_name, content in FILES.items():
    (FOLDER / file_name).write_bytes(content)
