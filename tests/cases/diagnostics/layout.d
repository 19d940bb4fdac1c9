// An error shows its file, line and column, the line with a mark, the cause and a suggestion.
BEGIN
{
	@calls = count();
	trunc(@cals);
}
// stderr: layout.d:5:8: error: `@cals` is never assigned
// stderr:     5 |  trunc(@cals);
// stderr:       |        ^~~~~
// stderr:       = did you mean `@calls`?
// status: 1
