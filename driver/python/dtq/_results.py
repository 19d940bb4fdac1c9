"""What query() and check() give, and what they raise."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

from ._session import Session


class Column(NamedTuple):
    name: str
    unit: str | None
    """Is "ns", "bytes" or "percent", if the script has said so."""
    is_key: bool


class Bin(NamedTuple):
    """A bucket of a histogram. For integers both bounds are in it, and an open end is None."""

    low: float | None
    high: float | None
    samples: int


class _Cells:
    def __init__(self, session: Session, place: int) -> None:
        name, columns, _ = session.outcome["tables"][place]
        units = (None, "ns", "bytes", "percent")
        self.name: str = name
        self.columns = [Column(title, units[unit], is_key) for title, unit, is_key in columns]
        self._session, self._place = session, place

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Lets pandas, Polars, DuckDB and PyArrow take this as it is."""
        return self._session.arrow_capsule(self._place)

    def _cells(self) -> list[list[Any]]:
        """By column."""
        return [self._session.column(self._place, place) for place in range(len(self.columns))]


class Table(_Cells):
    """What row() has added to one table. Each row is a dict, by the names of the columns."""

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        names = [column.name for column in self.columns]
        return [dict(zip(names, cells)) for cells in zip(*self._cells())]

    def __getitem__(self, place: int) -> dict[str, Any]:
        return self.rows[place]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"Table({self.name!r}, {self.rows!r})"


class Aggregation(_Cells, Mapping[Any, Any]):
    """One `@name`, as a mapping from its keys to a number or, for a histogram, a list of Bin.

    Several keys make a tuple. A stack is a tuple of its frames, the innermost first.
    """

    def __init__(self, session: Session, place: int) -> None:
        super().__init__(session, place)
        self.function: str = session.outcome["tables"][place][2]

    @property
    def value(self) -> Any:
        """That of an aggregation without keys, or None if no event has reached it."""
        return self[()] if self else None

    @cached_property
    def _values(self) -> dict[Any, Any]:
        count = sum(column.is_key for column in self.columns)
        cells = self._cells()
        keys = cells[0] if count == 1 else zip(*cells[:count]) if count else repeat(())
        if len(cells) == count + 1:
            return dict(zip(keys, cells[count]))
        histograms: dict[Any, list[Bin]] = {}
        for key, bucket in zip(keys, map(Bin, *cells[count:])):
            histograms.setdefault(key, []).append(bucket)
        return histograms

    def __getitem__(self, key: Any) -> Any:
        return self._values[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"Aggregation({self.name!r}, {self._values!r})"


@dataclass(frozen=True)
class Result:
    """`result["@name"]` is an aggregation, and `result["name"]` a table."""

    aggregations: dict[str, Aggregation]
    """By name, without the `@`."""
    tables: dict[str, Table]
    output: str
    """What the script printed."""
    doubts: list[str]
    """Reasons not to trust the answer, such as lost events."""
    status: int
    """What the program's exit status would have been."""
    returncode: int | None
    """How a traced command ended, as in `subprocess`."""

    def __getitem__(self, name: str) -> Any:
        known = {f"@{key}": value for key, value in self.aggregations.items()} | self.tables
        if name not in known:
            raise KeyError(f"{name!r} is not among {list(known)}")
        return known[name]


class Finding(NamedTuple):
    """One thing that a check looked at."""

    kind: str
    """Is "assertion", "baseline", "trust", "command", "exit" or "error"."""
    name: str
    outcome: str
    """Is "passed", "allowed" or "failed"."""
    summary: str
    details: list[str]


@dataclass(frozen=True)
class Verdict:
    status: int
    """That of `dtq check`, which is 0 if it has passed."""
    findings: list[Finding]
    text: str
    markdown: str
    junit: str
    output: str
    """What the scripts printed."""


class Error(Exception):
    """The work could not be done. The message is the one that the program would show."""


class UsageError(Error, ValueError):
    """The request itself is wrong."""


class QueryFailed(Error):
    """An assertion failed, or one of dtq's limits has changed the answer."""

    def __init__(self, message: str, result: Result) -> None:
        super().__init__(message)
        self.result = result


class CheckFailed(Error, AssertionError):
    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict.text.rstrip())
        self.verdict = verdict


class TraceWarning(UserWarning):
    """What the program would have warned of, such as lost events or a fault in a clause."""
