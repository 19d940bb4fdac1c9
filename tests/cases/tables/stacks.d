// A stack stands below its row, and makes a flame graph.
profile-* { @[execname, ustack(2)] = count(); }
END {
	trunc(@, 2);
	for (this->name, this->stack : @) {
		row("stacks", "STACK", this->stack, "SAMPLES", aggval(@[this->name, this->stack]), "NAME", this->name);
	}
}
// run: for format in text csv folded markdown; do dtq -qs stacks.d -r ../../traces/stacks.perf_script --format $format; done
// stdout: SAMPLES  NAME
// stdout:       1  GC [worker] 2
// stdout:     app`std::vector<int>::size() const+0x4
// stdout:     app`sweep(int, char)+0x1c
// stdout:       1  GC [worker] 2
// stdout:     libc.so.6`memcpy+0x8
// stdout:
// stdout: STACK,SAMPLES,NAME
// stdout: "app`sweep(int, char)+0x1c;app`std::vector<int>::size() const+0x4",1,GC [worker] 2
// stdout: libc.so.6`memcpy+0x8,1,GC [worker] 2
// stdout: app`sweep(int, char);app`std::vector<int>::size() const;GC [worker]_2 1
// stdout: libc.so.6`memcpy;GC [worker]_2 1
// stdout:
// stdout: | STACK | SAMPLES | NAME |
// stdout: | --- | ---: | --- |
// stdout: | `` app`std::vector<int>::size() const+0x4 ``<br>`` app`sweep(int, char)+0x1c `` | 1 | `GC [worker] 2` |
// stdout: | `` libc.so.6`memcpy+0x8 `` | 1 | `GC [worker] 2` |
