#!/usr/bin/env bash
# Installs a build into a new folder, moves it, and uses it there as others would.
# Usage: installed_test.sh BUILD_FOLDER CC CXX
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install "$1" --prefix "$work/first" >/dev/null
prefix="$work/moved here"
mv "$work/first" "$prefix"
cd "$work"

# expect TEXT COMMAND...: the command's output holds the text, whatever its status.
expect() {
  local text=$1 output
  shift
  output=$("$@" 2>&1) || true
  if [[ $output != *"$text"* ]]; then
    printf 'expected "%s" from: %s\nbut got:\n%s\n' "$text" "$*" "$output" >&2
    exit 1
  fi
}

complete_in_bash() {
  # shellcheck source=/dev/null
  source "$prefix/share/bash-completion/completions/dtq"
  COMP_WORDS=(dtq "$@")
  COMP_CWORD=$#
  _dtq dtq "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[*]}"
}

expect count_syscalls "$prefix/bin/dtq" scripts
expect record complete_in_bash rec
expect --junit complete_in_bash check --ju
expect count_syscalls complete_in_bash -s count_
expect folded complete_in_bash --format fo
zsh -n "$prefix/share/zsh/vendor-completions/_dtq"
expect --update-baseline groff -man -Tascii -P-cbou "$prefix/share/man/man1/dtq.1"
[[ -z $(groff -man -ww -z "$prefix/share/man/man1/dtq.1" 2>&1) ]]

# The library keeps LLVM and ANTLR to itself.
exported=$(nm -DC --defined-only "$prefix"/lib*/libdtq.so)
[[ $exported == *dtq::Query::run* && $exported != *llvm* && $exported != *antlr* ]]

if ! "$prefix/bin/dtq" -qn 'syscall::write:entry {}' -c true >/dev/null 2>&1; then
  echo "skipped: installed: the example needs to trace a command, which cannot be done here"
  exit 77
fi
cmake -S "$prefix/share/doc/dtq/docs/example" -B example -G Ninja -DCMAKE_PREFIX_PATH="$prefix" \
  -DCMAKE_C_COMPILER="$2" -DCMAKE_CXX_COMPILER="$3" >/dev/null
cmake --build example >/dev/null
ctest --test-dir example --output-on-failure

cmake -B example -S "$prefix/share/doc/dtq/docs/example" -DUNBUFFERED=ON >/dev/null
cmake --build example >/dev/null
expect 'too many writes to a report.txt' ctest --test-dir example --output-on-failure -R few_writes
expect 'median write: 1 bytes' ctest --test-dir example --output-on-failure -R write_sizes
expect '2 tests failed out of 3' ctest --test-dir example
