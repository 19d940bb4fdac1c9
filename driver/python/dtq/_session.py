"""One piece of work in the native library, through the functions of bridge.cpp."""

from __future__ import annotations

import ctypes
import json
import os
import threading
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

_PATH = str(Path(__file__).with_name("libbridge.so"))
# A call through the first releases the interpreter's lock. One through the second keeps it.
_FREE, _LOCKED = ctypes.CDLL(_PATH), ctypes.PyDLL(_PATH)


def _declare(library: ctypes.CDLL, name: str, result: Any, *more: Any) -> Any:
    function = getattr(library, name)
    function.restype, function.argtypes = result, [ctypes.c_void_p, *more]
    return function


_open = _declare(_FREE, "dtq_open", ctypes.c_void_p, ctypes.c_size_t)
_run = _declare(_FREE, "dtq_run", None)
_stop = _declare(_FREE, "dtq_stop", None)
_conclude = _declare(_FREE, "dtq_conclude", ctypes.c_char_p)
_close = _declare(_FREE, "dtq_close", None)
_column = _declare(_LOCKED, "dtq_column", ctypes.c_char_p, ctypes.c_size_t, ctypes.c_size_t)
_arrow_capsule = _declare(_LOCKED, "dtq_arrow_capsule", ctypes.py_object, ctypes.c_size_t)


def _parse(answer: bytes) -> Any:
    def restore(members: dict[str, Any]) -> Any:
        if members.keys() == {"hex"}:
            return bytes.fromhex(members["hex"]).decode(errors="surrogateescape")
        return members

    return json.loads(answer, object_hook=restore)


class Session:
    """Does the work as it is made. `request` has the names that request.cpp reads."""

    def __init__(self, request: Sequence[tuple[str, str]]) -> None:
        words = [os.fsencode(word) for pair in request for word in pair]
        if any(b"\0" in word for word in words):
            raise ValueError("embedded null byte")
        self._handle = _open((ctypes.c_char_p * len(words))(*words), len(words))
        weakref.finalize(self, _close, self._handle).atexit = False
        self.outcome: dict[str, Any] = self._finish()

    def _finish(self) -> Any:
        # Python handles a signal only between its own instructions, so this thread just waits.
        done = threading.Event()
        threading.Thread(target=self._work, args=[done], name="dtq", daemon=True).start()
        try:
            done.wait()
        except BaseException:
            _stop(self._handle)
            done.wait()
            _conclude(self._handle)
            raise
        return _parse(_conclude(self._handle))

    def _work(self, done: threading.Event) -> None:
        _run(self._handle)
        done.set()

    def column(self, table: int, place: int) -> list[Any]:
        cells: list[Any] = _parse(_column(self._handle, table, place))
        if list in map(type, cells):
            return [None if stack is None else tuple(stack) for stack in cells]
        return cells

    def arrow_capsule(self, table: int) -> object:
        return _arrow_capsule(self._handle, table)
