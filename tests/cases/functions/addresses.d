// Internet addresses print in their usual short forms.
BEGIN
{
	this->four = (ipaddr_t *)alloca(4);
	*this->four = htonl(0xc0000201);
	printf("%s %s\n", inet_ntoa(this->four), inet_ntop(AF_INET, this->four));

	this->six = (struct in6_addr *)alloca(16);
	printf("%s\n", inet_ntoa6(this->six));
	this->six->in6_u.u6_addr32[0] = htonl(0x20010db8);
	this->six->in6_u.u6_addr8[15] = 1;
	printf("%s %s\n", inet_ntoa6(this->six), inet_ntop(AF_INET6, this->six));
	exit(0);
}
// stdout: 192.0.2.1 192.0.2.1
// stdout: ::
// stdout: 2001:db8::1 2001:db8::1
// stdout:
