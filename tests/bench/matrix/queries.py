"""The columns of the matrix. Each query prints lines that are the same in every tool."""
from dataclasses import dataclass


@dataclass
class Query:
    # In D, with an input's terms in place of $NAME.
    script: str
    # In SQL, over a table `t` with a column for each term. $origin is the first event's time.
    sql: str
    # How far a peer's numbers may be from dtq's, as a share.
    tolerance: float = 0


BY_KEY = ' END { printa("%s %@d\\n", @); }'

QUERIES = {
    "count": Query(
        "$entry { @[$key] = count(); }" + BY_KEY,
        "SELECT key, count(*) FROM t WHERE is_entry GROUP BY ALL"),
    "filter": Query(
        '$texted /strstr($text, "$needle") != NULL/ { @[$key] = count(); }' + BY_KEY,
        "SELECT key, count(*) FROM t WHERE is_entry AND contains(text, '$needle') GROUP BY ALL"),
    "percentile": Query(
        "$exit { @[$key] = percentile($number, 99); }" + BY_KEY,
        "SELECT key, quantile_disc(number, 0.99) FROM t WHERE is_exit GROUP BY ALL",
        tolerance=0.01),
    "ticks": Query(
        '$entry { @ = count(); } tick-1s, END { printa("%@d\\n", @); trunc(@); }',
        "SELECT count(*) FROM t WHERE is_entry GROUP BY (time - $origin) // 1000000000"),
    "keys": Query(
        '$any { @[$id] = count(); } END { trunc(@, 10); printa("%@d\\n", @); }',
        "SELECT count(*) AS n FROM t GROUP BY id ORDER BY n DESC LIMIT 10"),
    "strings": Query(
        '$entry { @[strjoin($key, strjoin("/", lltostr(tid)))] = count(); }' + BY_KEY,
        "SELECT key || '/' || tid, count(*) FROM t WHERE is_entry GROUP BY ALL"),
    "pairing": Query(
        "$entry { self->start = timestamp; } "
        "$exit /self->start/ { @[$key] = sum(timestamp - self->start); self->start = 0; }" + BY_KEY,
        "SELECT key, sum(took) FROM (SELECT key, is_exit, lag(is_entry) OVER w AS was_entry, "
        "time - lag(time) OVER w AS took FROM t WINDOW w AS (PARTITION BY tid ORDER BY time)) "
        "WHERE was_entry AND is_exit GROUP BY ALL"),
    "print": Query(
        '$exit { printf("%d %s %d\\n", tid, $key, $number); }',
        "SELECT tid, key, number FROM t WHERE is_exit"),
}

# No peer does these, so they have only dtq's time.
TOOLS = ["report", "check", "record", "view", "library"]
