"""polars_peer.py FORMAT FILE QUERY ORIGIN: one of the matrix's queries in Polars.

The last line on standard error has the CPU time and the wall time that the query took, without
Python's start and the import.
"""
import sys
import time

import polars as pl

form, file, query, origin = sys.argv[1:]
clocks = (time.process_time, time.perf_counter)
starts = [clock() for clock in clocks]

if form == "csv":
    t, text = pl.scan_csv(file), pl.col("path")
else:
    t, text = pl.scan_ndjson(file), pl.col("http").struct.field("path")
when = pl.col("time").str.to_datetime("%Y-%m-%dT%H:%M:%S%.6fZ").dt.epoch("ns")
is_entry = pl.col("event") == "start"
entries, exits = t.filter(is_entry), t.filter(pl.col("event") == "end")

answers = {
    "count": entries.group_by("service").len(),
    "filter": entries.filter(text.str.contains("orders", literal=True)).group_by("service").len(),
    "percentile": exits.group_by("service").agg(
        pl.col("duration_us").quantile(0.99, "equiprobable").cast(pl.Int64)),
    "ticks": entries.group_by((when - int(origin)) // 10**9).len().select("len"),
    "keys": t.group_by("span").len().select(pl.col("len").top_k(10)),
    "strings": entries.group_by(pl.format("{}/{}", "service", "tid")).len(),
    "pairing": t.with_columns(when).sort("time")
    .with_columns(took=pl.col("time").diff().over("tid"))
    .filter(~is_entry).group_by("service").agg(pl.col("took").sum()),
    "print": exits.select("tid", "service", "duration_us"),
}
answers[query].collect().write_csv(sys.stdout.buffer, include_header=False, separator=" ")
print(*(clock() - start for clock, start in zip(clocks, starts)), file=sys.stderr)
