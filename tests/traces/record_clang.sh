#!/usr/bin/env bash
# Records clang.json. The program includes nothing, so that the trace names no path.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

cat >factorial.cpp <<'END'
template <int n> struct Factorial { static const int value = n * Factorial<n - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };
int result = Factorial<3>::value;
END
clang++-19 -S -emit-llvm -Xclang -disable-llvm-passes -ftime-trace="$here/clang.json" \
  -ftime-trace-granularity=0 factorial.cpp
