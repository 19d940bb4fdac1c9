#!/usr/bin/env bash
# Every query on every format; see matrix/.
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"
# shellcheck source=tests/bench/recordings.sh
source "$here/recordings.sh"

PATH=$build:$build/tests:$PATH:$build/duckdb/bin
POLARS=$(PATH=$build/polars/bin command -v python || true)
export -f record_load
export POLARS build
python3 -B "$here/matrix/matrix.py" | results
