function int broken(int x)
{
	return x + missing;
}
