// A log's columns are fields, and those with usual names are also the time and the thread.
// run: for log in requests.csv requests.jsonl; do
// run:   dtq -q -s fields.d --scale latency=1000 -r ../../traces/$log
// run: done
event:::
{
	printf("%d %s[%d] %s %d us %s\n", timestamp / 1000000, execname, pid, probename,
	    args->latency, args->path);
}
// stdout: 1709373600250 app[12] read 250 us /etc/hosts
// stdout: 1709373600750 app[12] read 2000 us /dev/null
// stdout: 1710410401500 db[20] write 1234500 us /tmp/a, "b"
// stdout:
// stdout: 1709373600250 app[12] read 250 us /etc/hosts
// stdout: 1709373600750 app[12] read 2000 us /dev/null
// stdout: 1710410401500 db[20] write 1234500 us /tmp/a, "b"
// stdout:
