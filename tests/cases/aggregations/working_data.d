// What a loop runs over or reads is not printed at the end. What is read elsewhere still is.
BEGIN
{
	@keys[1] = count();
	@inside[1] = sum(2);
	@outside = sum(3);
	for (this->key : @keys) {
		if (this->key > 1) {
			trace(aggval(@inside[this->key]));
		}
	}
	exit(aggval(@outside) - 3);
}
// stdout:
// stdout:                 3
