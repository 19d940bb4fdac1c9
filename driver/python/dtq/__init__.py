"""DTrace's D language over recorded traces and running programs.

    result = dtq.query("syscall:::entry { @calls[probefunc] = count(); }", command="ls /")
    result["@calls"]["openat"]

Both functions let other threads run meanwhile. Ctrl-C ends the work, and any command with it.
"""

from __future__ import annotations

import warnings

from . import _request
from ._request import Settings, Text, Texts, Time
from ._results import (
    Aggregation,
    Bin,
    CheckFailed,
    Column,
    Error,
    Finding,
    QueryFailed,
    Result,
    Table,
    TraceWarning,
    UsageError,
    Verdict,
)
from ._session import Session

__all__ = [
    "Aggregation",
    "Bin",
    "CheckFailed",
    "Column",
    "Error",
    "Finding",
    "QueryFailed",
    "Result",
    "Table",
    "TraceWarning",
    "UsageError",
    "Verdict",
    "check",
    "query",
]

# The places of dtq::Severity, and two exit statuses.
_NOTE, _FAILURE = 0, 4
_FAILED_ASSERTION, _UNTRUSTED = 3, 4


def _run(request: _request.Pairs) -> Session:
    session = Session(request)
    if session.outcome["error"] is not None:
        kind = UsageError if session.outcome["is_usage_error"] else Error
        raise kind(session.outcome["error"].rstrip())
    return session


def query(
    script: Texts | None = None,
    *,
    files: Texts | None = None,
    command: Texts | None = None,
    pid: int | None = None,
    parameters: Settings | None = None,
    options: Settings | None = None,
    reading: Settings | None = None,
    start: Time | None = None,
    end: Time | None = None,
    duration: Time | None = None,
) -> Result:
    """Runs a script over trace files, a command or a running process.

    `script` is D, a bundled script's name or a path, or a list of those. Files without one get
    the bundled summary. `command` is a list of words, or a string that is split as a shell would.
    `parameters` are the script's, `options` are those of `-x`, and `reading` has the flags for
    traces that leave something open, as in `{"time_unit": "ms"}`. `start` and `end` cut a trace,
    and `duration` ends a live run; they are seconds or timedeltas.
    """
    session = _run(
        _request.scripts(script, parameters, options)
        + _request.events(files, command, pid, reading)
        + _request.times(start=start, end=end, duration=duration)
    )
    outcome = session.outcome
    aggregations, tables = {}, {}
    for place, (name, _, function) in enumerate(outcome["tables"]):
        if function:
            aggregations[name] = Aggregation(session, place)
        else:
            tables[name] = Table(session, place)
    status = outcome["status"]
    result = Result(
        aggregations, tables, outcome["output"], outcome["doubts"], status, outcome["returncode"]
    )
    messages = [(kind, text.rstrip()) for kind, text in outcome["messages"] if kind != _NOTE]
    has_failure = any(kind == _FAILURE for kind, _ in messages)
    if has_failure or (status in (_FAILED_ASSERTION, _UNTRUSTED) and not outcome["has_exited"]):
        raise QueryFailed("\n".join(text for _, text in messages), result)
    for _, text in messages:
        warnings.warn(text, TraceWarning, stacklevel=2)
    return result


def check(
    script: Texts,
    *,
    files: Texts | None = None,
    command: Texts | None = None,
    pid: int | None = None,
    parameters: Settings | None = None,
    options: Settings | None = None,
    reading: Settings | None = None,
    allow: Texts | None = None,
    timeout: Time | None = None,
    baseline: Text | None = None,
    update_baseline: bool = False,
    tolerance: Texts | None = None,
    runs: int = 1,
    save: Text | None = None,
) -> Verdict:
    """Does what `dtq check` does, and raises CheckFailed unless it passes.

    The first arguments are as for query(), and the others are the flags of their names.
    """
    __tracebackhide__ = True  # pytest then shows the verdict, and not this function
    outcome = _run(
        _request.scripts(script, parameters, options)
        + _request.events(files, command, pid, reading)
        + _request.times(timeout=timeout)
        + _request.repeated("allow", allow)
        + _request.repeated("baseline", baseline)
        + _request.repeated("update_baseline", "yes" if update_baseline else None)
        + _request.repeated("tolerance", tolerance)
        + _request.repeated("save", save)
        + [("runs", str(runs))]
    ).outcome
    kinds = ("assertion", "baseline", "trust", "command", "exit", "error")
    outcomes = ("passed", "allowed", "failed")
    findings = [
        Finding(kinds[kind], name, outcomes[result], summary, details)
        for kind, name, result, summary, details in outcome["findings"]
    ]
    reports = (outcome[name] for name in ("verdict", "markdown", "junit", "output"))
    verdict = Verdict(outcome["status"], findings, *reports)
    if verdict.status != 0:
        raise CheckFailed(verdict)
    for kind, text in outcome["messages"]:
        if kind != _NOTE and text.strip() != verdict.text.strip():
            warnings.warn(text.rstrip(), TraceWarning, stacklevel=2)
    return verdict
