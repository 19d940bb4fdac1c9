// A script within the limits compiles, and one past them is refused.
// run: repeat() { for _ in $(seq "$1"); do echo "$2"; done; }
// run: check() { dtq -q -e -s - 2>&1 | sed -n '1s/.*error: /refused: /p' | grep . || echo compiles; }
// run: for n in 99 100; do echo "BEGIN { x = $(repeat $n '(') 1 $(repeat $n ')'); }" | check; done
// run: for n in 450 501; do echo "BEGIN { x = $(repeat $n 'pid +') 1; }" | check; done
// run: for n in 9 10; do echo "BEGIN { @[$(repeat $n 1,) 1] = count(); }" | check; done
// run: for n in 8388608 8388609; do echo "char a[$n]; BEGIN { a[0] = 1; }" | check; done
// run: { echo 'inline int a0 = pid;'
// run:   for n in $(seq 20); do echo "inline int a$n = a$((n - 1)) + a$((n - 1));"; done
// run:   echo 'BEGIN { x = a20; }'; } | check
// run: head -c 4194305 /dev/zero | tr '\0' ' ' | check
// stdout: compiles
// stdout: refused: brackets nest more than 100 deep
// stdout: compiles
// stdout: refused: this goes more than 500 operators deep
// stdout: compiles
// stdout: refused: there can be at most 10 keys
// stdout: compiles
// stdout: refused: with `a`, the variables take more than 8 MB
// stdout: refused: the script has more than 100000 operations, with inlines and functions expanded
// stdout: refused: <stdin> is larger than a script may be (4 MB); a trace is read with -r
