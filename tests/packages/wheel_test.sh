#!/usr/bin/env bash
# Tests the wheel beside Polars, pandas, DuckDB and PyArrow, which bring C++ libraries of their own.
# Usage: wheel_test.sh BUILD_FOLDER
set -euo pipefail

python=$1/dataframes/bin/python3
if [[ ! -x $python ]]; then
  echo "skipped: the wheel with Polars and its kin: ./dev installs those only through micromamba"
  exit
fi
site=$(mktemp -d)
trap 'rm -rf "$site"' EXIT
"$python" -m pip install -q --no-index --root-user-action=ignore --target "$site" "$1"/packages/*.whl
PYTHONPATH=$site "$python" -B -m pytest -q -rs -p no:cacheprovider "$(dirname "$0")/../python_module"
