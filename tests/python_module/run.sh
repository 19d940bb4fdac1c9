#!/usr/bin/env bash
# Tests the built module, with the Python for which ./dev has installed Polars if there is one.
# Usage: run.sh BUILD_FOLDER
python=$1/dataframes/bin/python3
[[ -x $python ]] || python=/usr/bin/python3
PYTHONPATH=$1/python exec "$python" -B -m pytest -q -rs -p no:cacheprovider "$(dirname "$0")" "${@:2}"
