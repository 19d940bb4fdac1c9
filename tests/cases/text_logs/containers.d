// run: dtq -qr ../../traces/cri.log -n 'event::: { printf("%Y|%s|%s|\n", walltimestamp, args->stream, args->message); }'
// Docker's log has the probe and the fields of JSON Lines too.
// run: dtq -qr ../../traces/docker.log -n 'event:::row { printf("%s|%s|%d|%s\n", args->stream, args->message, strlen(args->log), present(args->attrs.tag) ? args->attrs.tag : ""); }'
// run: piece() { printf '{"log":"%s","stream":"%s","time":"2024-03-02T10:00:00Z"}\n' "$@"; }
// run: long=$(printf '%16384s' a); { piece "$long" stdout 'short' stderr 'end\n' stdout; } > "${TMPDIR:-/tmp}/docker.$$"
// run: count() { dtq -qr - "$@" -n 'event::: { @[args->stream] = count(); }' < "${TMPDIR:-/tmp}/docker.$$"; }
// run: count; count --read-as json-lines; rm "${TMPDIR:-/tmp}/docker.$$"
// stdout: 2024 Mar  2 10:00:00|stdout|starting|
// stdout: 2024 Mar  2 10:00:01|stdout|a long line|
// stdout: 2024 Mar  2 10:00:02|stderr|oops|
// stdout: 2024 Mar  2 10:00:04|stdout||
// stdout: 2024 Mar  2 10:00:05|stderr|never ended|
// stdout:
// stdout: stdout|starting|9|
// stdout: stderr|say "oops"|12|web
// stdout:
// stdout:
// stdout:   stderr                                                            1
// stdout:   stdout                                                            1
// stdout:
// stdout:   stderr                                                            1
// stdout:   stdout                                                            2
