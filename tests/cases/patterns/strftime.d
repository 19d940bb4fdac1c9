// The zone is that of %Y, however TZ names it.
// run: for TZ in UTC JST-9; do dtq -qs strftime.d; done
BEGIN
{
	this->time = 1709373600250000007;
	printf("%Y | %s\n", this->time, strftime("%Y %b %e %T %Z", this->time));
	printf("%s\n", strftime("%S.%3N %f %N %-d %% %s", this->time));
	printf("%s %s\n", strftime("%S.%N", this->time), strftime("%S.%N", this->time + 1));
	printf("%s %s\n", strftime("%S", this->time), strftime("%S", this->time + 750000000));
	printf("%s [%s]\n", strftime("%F %T.%N", -1), strftime("", 0));
	exit(0);
}
// stdout: 2024 Mar  2 10:00:00 | 2024 Mar  2 10:00:00 UTC
// stdout: 00.250 250000 250000007 2 % 1709373600
// stdout: 00.250000007 00.250000008
// stdout: 00 01
// stdout: 1969-12-31 23:59:59.999999999 []
// stdout:
// stdout: 2024 Mar  2 19:00:00 | 2024 Mar  2 19:00:00 JST
// stdout: 00.250 250000 250000007 2 % 1709373600
// stdout: 00.250000007 00.250000008
// stdout: 00 01
// stdout: 1970-01-01 08:59:59.999999999 []
// stdout:
