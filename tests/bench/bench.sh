#!/usr/bin/env bash
# Runs each benchmark. The argument is the build folder.
set -euo pipefail
for part in ${PARTS-recorded live probes}; do
  "$(dirname "$0")/$part.sh" "$1"
done
