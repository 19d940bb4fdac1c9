"""Turns the arguments of query() and check() into the names and values that request.cpp reads."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Union

from ._results import UsageError

Text = Union[str, "os.PathLike[str]"]
Texts = Union[Text, Iterable[Text]]
Time = Union[float, timedelta]
Settings = Mapping[str, object]
Pairs = list[tuple[str, str]]


def _listed(texts: Texts | None) -> list[Text]:
    return [texts] if isinstance(texts, (str, os.PathLike)) else list(texts or [])


def repeated(name: str, texts: Texts | None) -> Pairs:
    return [(name, os.fspath(text)) for text in _listed(texts)]


def times(**values: Time | None) -> Pairs:
    seconds = {
        name: value.total_seconds() if isinstance(value, timedelta) else value
        for name, value in values.items()
        if value is not None
    }
    return [(name, str(round(value * 1e9))) for name, value in seconds.items()]


def scripts(script: Texts | None, parameters: Settings | None, options: Settings | None) -> Pairs:
    pairs = []
    for each in _listed(script):
        is_name = not isinstance(each, str) or re.fullmatch(r"[\w./-]+", each)
        pairs += [("script", os.fspath(each)), ("form", "name" if is_name else "text")]
    for name, value in (parameters or {}).items():
        pairs.append(("argument", f"{name}={int(value) if isinstance(value, bool) else value}"))
    all_options: dict[str, object] = {"quiet": True}
    all_options.update(options or {})
    for name, value in all_options.items():
        if value is not False:
            pairs.append(("option", name if value is True else f"{name}={value}"))
    return pairs


def events(
    files: Texts | None, command: Texts | None, pid: int | None, reading: Settings | None
) -> Pairs:
    sources = [
        repeated("file", files),
        repeated("word", shlex.split(command) if isinstance(command, str) else command),
        [] if pid is None else [("pid", str(pid))],
    ]
    if sum(map(bool, sources)) != 1:
        raise UsageError("give one of files, command and pid")
    pairs = [pair for source in sources for pair in source]
    for flag, values in (reading or {}).items():
        for value in values if isinstance(values, (list, tuple)) else [values]:
            pairs += [("flag", flag.replace("_", "-")), ("flag_value", str(value))]
    return pairs
