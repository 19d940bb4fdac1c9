// from= and to= pair any two probes, and leave out the usual ones, even if a name ends as those do.
// run: dtq -s intervals -r intervals.jsonl from=parse_end to=job_start | head -2
// run: dtq -s intervals -r intervals.jsonl from=job_start to=job_start | head -2
// stdout: COUNT  TOTAL   MEAN    MIN    P50    P90    P99    MAX  DEPTH  INTERVAL
// stdout:     2  280us  140us  100us  100us  180us  180us  180us      2  parse_end
// stdout: COUNT   TOTAL    MEAN     MIN     P50     P90     P99     MAX  DEPTH  INTERVAL
// stdout:     2  20.0us  10.0us  10.0us  10.0us  10.0us  10.0us  10.0us      1  job_start
