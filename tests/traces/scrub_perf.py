#!/usr/bin/env python3
"""Copy a perf.data file without what describes the machine that recorded it.

That is the host name, the command line, the hardware, all mappings, and the names of other
processes, which perf copies from tracefs. perf itself can still read the result.
"""

import struct
import sys
from pathlib import Path

MAPPING_RECORDS = {1, 10, 17, 18}  # MMAP, MMAP2, KSYMBOL, BPF_EVENT
TRACING_DATA = 1
KEPT_FEATURES = {TRACING_DATA, 6, 12, 23, 29}  # also the architecture, event names and the clock
DATA_SECTION = slice(40, 56)
FEATURE_BITS = slice(72, 104)


def without_mappings(records: bytes) -> bytes:
    kept = bytearray()
    offset = 0
    while offset < len(records):
        kind, _, size = struct.unpack_from("<IHH", records, offset)
        if kind not in MAPPING_RECORDS:
            kept += records[offset : offset + size]
        offset += size
    return bytes(kept)


def only_formats(tracing_data: bytes) -> bytes:
    """Empty the three lists after the formats: symbols, printk formats and process names."""
    last_format = tracing_data.rindex(b"\nprint fmt: ")
    end = tracing_data.index(b"\n", last_format + 1) + 1
    return tracing_data[:end] + struct.pack("<IIQ", 0, 0, 0)


def kept_features(file: bytes, table: int) -> dict[int, bytes]:
    bits = int.from_bytes(file[FEATURE_BITS], "little")
    present = [feature for feature in range(256) if bits >> feature & 1]
    kept = {}
    for index, feature in enumerate(present):
        offset, size = struct.unpack_from("<QQ", file, table + 16 * index)
        content = file[offset : offset + size]
        if feature in KEPT_FEATURES:
            kept[feature] = only_formats(content) if feature == TRACING_DATA else content
    return kept


def scrub(file: bytes) -> bytes:
    start, size = struct.unpack("<QQ", file[DATA_SECTION])
    records = without_mappings(file[start : start + size])
    features = kept_features(file, start + size)

    result = bytearray(file[:start] + records)
    result[DATA_SECTION] = struct.pack("<QQ", start, len(records))
    result[FEATURE_BITS] = sum(1 << feature for feature in features).to_bytes(32, "little")
    offset = len(result) + 16 * len(features)
    for content in features.values():
        result += struct.pack("<QQ", offset, len(content))
        offset += len(content)
    return bytes(result) + b"".join(features.values())


if __name__ == "__main__":
    Path(sys.argv[2]).write_bytes(scrub(Path(sys.argv[1]).read_bytes()))
