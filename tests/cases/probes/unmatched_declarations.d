// Under -Z, a clause that matches nothing declares its variables, whatever it reads of `args`.
// args: -Z -q -r files.strace
io:::start
{
	began[args[0]->b_edev, args[1]->dev_statname] = timestamp;
	self->size = args[0]->b_bcount;
	query = args->query;
	both = strjoin(args->left, args->right);
	@sizes[args->kind] = sum(args->amount);
}

END
{
	printf("%d %d [%s] [%s]", began[1, "vda"], self->size, query, both);
	printa("%s %@d", @sizes);
}
// stdout: 0 0 [] []
