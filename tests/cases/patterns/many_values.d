// Strings' ids are used again, and patterns are dropped, without a stale result for either.
// run: seq 200000 | sed 's/.*/{"n":&,"kind":"same","text":"item & of a column with very many values"}/' | dtq -r - -j1 -qs many_values.d
event:::
{
	@["even"] = sum(matches(args->text, "[02468] of"));
	@["captured"] = sum(strtoll(capture(args->text, "\d+", 0)) == args->n);
	@["constant"] = sum(strlen(replace(args->kind, "^.*$", "\0\0")) == 8);
}

event::: /args->n % 100 == 0/
{
	@["computed"] = sum(glob(args->text, strjoin("item ", strjoin(lltostr(args->n), " *"))));
}
// stdout:
// stdout:   computed                                                       2000
// stdout:   even                                                         100000
// stdout:   captured                                                     200000
// stdout:   constant                                                     200000
