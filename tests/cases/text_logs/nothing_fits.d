// run: for format in syslog access-log json-lines; do printf 'one\ntwo\n' | dtq -qr - --read-as $format -Zn 'event::: { @ = count(); }'; echo $?; done
// run: printf 'one\ntwo\n' | dtq -r - --pattern '(?P<n>\d+)'
// stdout: 1
// stdout: 1
// stdout: 1
// stderr: dtq: error: no line of standard input can be read; line 1 (`one`): not a line of syslog
// stderr: dtq: error: no line of standard input can be read; line 1 (`one`): not a line of an access log
// stderr: dtq: error: no line of standard input can be read; line 1: not a JSON object
// stderr: dtq: error: no line of standard input can be read; line 1 (`one`): does not match --pattern
// status: 1
