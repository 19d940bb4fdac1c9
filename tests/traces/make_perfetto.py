#!/usr/bin/env python3
"""Writes shop.pftrace, a made-up Perfetto trace with a little of all that dtq reads."""

import struct
import zlib
from pathlib import Path

START = 5_000_000
SHOP, WORKER = 100, 101


def varint(number: int) -> bytes:
    number &= 2**64 - 1
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields: tuple[int, int | float | str | bytes]) -> bytes:
    encoded = b""
    for tag, value in fields:
        if isinstance(value, int):
            encoded += varint(tag << 3) + varint(value)
        elif isinstance(value, float):
            encoded += varint(tag << 3 | 1) + struct.pack("<d", value)
        else:
            data = value.encode() if isinstance(value, str) else value
            encoded += varint(tag << 3 | 2) + varint(len(data)) + data
    return encoded


def packed(*numbers: int) -> bytes:
    return b"".join(map(varint, numbers))


def packet(sequence: int, *fields: tuple[int, int | float | str | bytes]) -> bytes:
    return message((1, message(*fields, (10, sequence))))


def interned(table: int, *texts: str) -> bytes:
    return message(*((table, message((1, iid), (2, text))) for iid, text in enumerate(texts, 1)))


def clock(number: int, time: int, *more: tuple[int, int]) -> tuple[int, bytes]:
    return 1, message((1, number), (2, time), *more)


def service() -> bytes:
    clocks = message(clock(6, START), clock(3, 1_000_000), clock(1, 1_700_000_000 * 10**9))
    tree = message((1, message((1, SHOP), (2, 1), (3, "/usr/bin/shop"), (3, "--open"))),
                   (2, message((1, WORKER), (3, SHOP))))
    return (packet(1, (6, clocks)) + packet(1, (45, message((1, message((4, "x86_64")))))) +
            packet(1, (8, START), (2, tree)) + packet(1, (8, START), (39, b"")))


def track_events() -> bytes:
    """Their clock counts microseconds from one packet to the next. The tracks come last."""
    def event(gap: int, *fields: tuple[int, int | float | str | bytes]) -> bytes:
        return packet(2, (8, gap), (13, 2), (11, message(*fields)))

    names = interned(1, "shop") + interned(2, "order", "pack") + interned(3, "cart")
    cart = message((1, 1), (11, message((10, "items"), (4, 3))),
                   (11, message((10, "tags"), (12, message((6, "gift"))))))
    flow = struct.pack("<Q", 7)
    return (packet(2, (13, 1), (12, names), (59, message((58, 64), (11, message((11, 11))))),
                   (6, message(clock(3, 1_000_000), clock(64, 40, (3, 1), (4, 1000))))) +
            event(11, (9, 1), (3, 1), (10, 1), (4, cart), (47, flow)) +
            event(1, (9, 1), (11, 13), (22, "net"), (23, "payment")) +
            event(1, (9, 4), (11, 14), (30, 2)) +
            event(18, (9, 1), (11, 12), (3, 1), (10, 2), (47, flow)) +
            event(4, (9, 2), (11, 12), (48, flow)) +
            event(1, (9, 4), (11, 14), (30, 3)) +
            event(1, (9, 2), (11, 13), (4, message((10, "paid"), (2, 1)))) +
            event(8, (9, 2)) +
            packet(2, (60, message((1, 10), (3, message((1, SHOP)))))) +
            packet(2, (60, message((1, 11), (4, message((1, SHOP), (2, SHOP), (5, "main")))))) +
            packet(2, (60, message((1, 12), (4, message((1, SHOP), (2, WORKER), (5, "packer")))))) +
            packet(2, (60, message((1, 13), (5, 10), (2, "payments")))) +
            packet(2, (60, message((1, 14), (5, 10), (2, "sold"), (8, message((4, 10), (5, 1)))))))


def ftrace() -> bytes:
    def event(time: int, tid: int, kind: int, body: bytes) -> tuple[int, bytes]:
        return 2, message((1, START + time * 1000), (2, tid), (kind, body))

    compact = message((5, "shop"), (5, "worker"), (5, "swapper/0"),
                      (1, packed(START + 10_000, 20_000, 10_000, 10_000)), (2, packed(0, 1, 1, 1)),
                      (3, packed(SHOP, WORKER, SHOP, 0)), (4, packed(120, 120, 120, 120)),
                      (6, packed(0, 1, 0, 2)), (7, packed(START + 25_000)), (8, packed(WORKER)),
                      (9, packed(0)), (10, packed(120)), (11, packed(1)))
    disk = message((1, 8 << 8 | 16), (2, 2048), (3, 8), (5, "W"))
    generic = message((1, "till_open"), (2, message((1, "drawer"), (4, -2))))
    return packet(3, (1, message(
        (1, 0), (4, compact),
        event(15, SHOP, 329, message((1, 1), *((2, word) for word in (4, 0, 512, 0, 0, 0)))),
        event(16, SHOP, 45, disk),
        event(17, SHOP, 330, message((1, 1), (2, 512))),
        event(32, WORKER, 3, message((2, "B|100|wrap\n"))),
        event(33, WORKER, 236, message((1, WORKER), (2, "worker"), (3, "packer"))),
        event(34, WORKER, 3, message((2, "E|100\n"))),
        event(42, SHOP, 327, generic))))


def samples() -> bytes:
    def frame(iid: int, function: int, mapping: int, address: int) -> tuple[int, bytes]:
        return 6, message((1, iid), (2, function), (3, mapping), (4, address))

    def sample(time: int, callstack: int, mode: int) -> bytes:
        return packet(4, (8, START + time * 1000), (13, 2),
                      (66, message((1, 0), (2, SHOP), (3, SHOP), (4, callstack), (5, mode))))

    tables = interned(17, "bin", "shop", "kernel") + interned(5, "main", "vfs_write") + message(
        (19, message((1, 1), (7, 1), (7, 2))), (19, message((1, 2), (7, 3))),
        frame(1, 1, 1, 0x10), frame(2, 0, 1, 0x40), frame(3, 2, 2, 0),
        (7, message((1, 1), (2, 1), (2, 2))), (7, message((1, 2), (2, 1), (2, 3))))
    lines = message((1, 0x40), (2, message((1, "add"))), (2, message((1, "_Z5totalv"))))
    return (packet(4, (13, 1), (12, tables), (59, message((12, message((1, message((2, 99)))))))) +
            sample(14, 1, 2) + sample(16, 2, 1) + sample(20, 1, 2) +
            packet(5, (61, message((1, "/bin/shop"), (3, lines)))))


trace = service() + track_events() + ftrace() + packet(1, (50, zlib.compress(samples())))
Path(__file__).with_name("shop.pftrace").write_bytes(trace)
