// Text from a trace stays text.
syscall::unlink:entry { assert(0, "%s", copyinstr(arg0)); }
END { assert(1); } END { assert(1); }
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp "$here"/*.strace "$here"/reports.d .
// run: export GITHUB_STEP_SUMMARY=summary GITHUB_WORKSPACE=$PWD; echo earlier > summary
// run: mv reports.d 'a,b.d'
// run: dtq check -q -s 'a,b.d' -r hostile.strace --junit junit --markdown markdown --github | sed 's/dtq-[0-9a-f]\{32\}/TOKEN/'
// run: sed 's/time="[0-9.]*"/time/' junit; cat markdown; echo earlier | cat - markdown | cmp - summary
// run: dtq check -n 'BEGIN {' -r old.strace --junit junit 2>/dev/null; grep -c '<error type="error"' junit
// stdout: ::stop-commands::TOKEN
// stdout:
// stdout:
// stdout: ::TOKEN::
// stdout: ::error file=a%2Cb.d,line=2,title=dtq check::a,b.d:2: assertion `not reached in syscall::unlink:entry` failed 4 times%0A</failure>&"]]>\x01\xff￿, in syscall:vmlinux:unlink:entry, by app (pid 100, tid 100)%0Aa\n::error::forged %250A ##\x5berror]forged, in syscall:vmlinux:unlink:entry, by app (pid 100, tid 100)%0A```\n# [link](x) <b> @someone, in syscall:vmlinux:unlink:entry, by app (pid 100, tid 100)%0A=1+2, in syscall:vmlinux:unlink:entry, by app (pid 100, tid 100)
// stdout: <?xml version="1.0" encoding="UTF-8"?>
// stdout: <testsuites name="dtq check" tests="4" failures="1" errors="0" time>
// stdout:   <testsuite name="dtq check" tests="4" failures="1" errors="0" time>
// stdout:     <testcase classname="a,b.d" name="not reached in syscall::unlink:entry" file="a,b.d" line="2">
// stdout:       <failure type="assertion" message="assertion `not reached in syscall::unlink:entry` failed 4 times">a,b.d:2: assertion `not reached in syscall::unlink:entry` failed 4 times
// stdout: &lt;/failure&gt;&amp;&quot;]]&gt;\x01\xff\xef\xbf\xbf, in syscall:vmlinux:unlink:entry, by app (pid 100, tid 100)
// stdout: a\n::error::forged %0A ##[error]forged, in syscall:vmlinux:unlink:entry, by app (pid 100, tid 100)
// stdout: ```\n# [link](x) &lt;b&gt; @someone, in syscall:vmlinux:unlink:entry, by app (pid 100, tid 100)
// stdout: =1+2, in syscall:vmlinux:unlink:entry, by app (pid 100, tid 100)</failure>
// stdout:     </testcase>
// stdout:     <testcase classname="a,b.d" name="assert(1)" file="a,b.d" line="3"/>
// stdout:     <testcase classname="a,b.d" name="assert(1) (2)" file="a,b.d" line="3"/>
// stdout:     <testcase classname="dtq check" name="the answer can be trusted"/>
// stdout:   </testsuite>
// stdout: </testsuites>
// stdout: ### dtq check failed 1 of 4 checks (status 3)
// stdout:
// stdout: **Failed:** `` a,b.d:2: assertion `not reached in syscall::unlink:entry` failed 4 times ``
// stdout:
// stdout: ````text
// stdout: </failure>&"]]>\x01\xff￿, in syscall:vmlinux:unlink:entry, by app (pid 100, tid 100)
// stdout: a\n::error::forged %0A ##[error]forged, in syscall:vmlinux:unlink:entry, by app (pid 100, tid 100)
// stdout: ```\n# [link](x) <b> @someone, in syscall:vmlinux:unlink:entry, by app (pid 100, tid 100)
// stdout: =1+2, in syscall:vmlinux:unlink:entry, by app (pid 100, tid 100)
// stdout: ````
// stdout:
// stdout: <details><summary>Passed</summary>
// stdout:
// stdout: - ` a,b.d:3: assert(1) `
// stdout: - ` a,b.d:3: assert(1) `
// stdout: - ` the answer can be trusted `
// stdout:
// stdout: </details>
// stdout:
// stdout: 1
// stderr: FAILED: a,b.d:2: assertion `not reached in syscall::unlink:entry` failed 4 times
// stderr:   | </failure>&"]]>\x01\xff￿, in syscall:vmlinux:unlink:entry, by app (pid 100, tid 100)
// stderr:   | a\n::error::forged %0A ##\x5berror]forged, in syscall:vmlinux:unlink:entry, by app (pid 100, tid 100)
// stderr:   | ```\n# [link](x) <b> @someone, in syscall:vmlinux:unlink:entry, by app (pid 100, tid 100)
// stderr:   | =1+2, in syscall:vmlinux:unlink:entry, by app (pid 100, tid 100)
// stderr: dtq: failed 1 of 4 checks (status 3)
