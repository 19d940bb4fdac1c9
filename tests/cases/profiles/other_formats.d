// Files that only look like profiles or spans stay what they are.
// run: format() { printf "$1" | dtq info -r - 2>&1 | grep -o '^Format.*\|in no format'; }
// run: format 'event;size\nread;1 200\nwrite;3 400\nread;5 600\nread;7 800\nread;9 000\n'
// run: format '12:00:01 job a;b took 15\n12:00:02 job a;c took 17\n'
// run: format 'client (X11; Linux) 15\nclient (X11; Linux) 17\n'
// run: format '{"event":"grow","nodes":[{"id":1}],"note":"callFrame"}\n'
// run: format '[{"traceId":"a1","id":"b2","name":"login","timestamp":1700000000,"duration":5}]\n'
// run: format '{"message":"resourceSpans","spans":[{"name":"a"}],"profiles":[{"unit":"m"}]}\n'
// stdout: Format        CSV file
// stdout: in no format
// stdout: in no format
// stdout: Format        JSON log
// stdout: Format        JSON log
// stdout: Format        JSON log
