/*
 * build_time: the files, headers and templates that slow a C++ build.
 *
 * Reads the traces that clang writes beside each object file when it is given -ftime-trace. Give
 * them all to --each, or list them with `find build -name '*.cpp.json' > list.txt`. The last table
 * has the functions that took longest to turn into code.
 *
 * TOTAL includes the headers that a header includes, or the templates that a template needs, and
 * counts one that is within itself once. SELF leaves those out, so it adds up to no more than the
 * build took. A template family is a template with any arguments.
 *
 * Example: dtq -s build_time --each traces/
 * Example: dtq -s build_time --each --inputs list.txt top=30
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortrev
#pragma D parameter top 10 "The most rows of each table; 0 for all"

inline int top = row_limit[$top];

/* A template's arguments, as long as they nest no more than six deep. */
inline string ARGUMENTS = "<([^<>]|<([^<>]|<([^<>]|<([^<>]|<([^<>]|<[^<>]*>)*>)*>)*>)*>)*>";

enum table { HEADER, TEMPLATE, FAMILY };

/* By table: how many are open, the time of those within each so far, and how many of each name. */
int depth[int];
int64_t inner[int, int];
int open[int, string];

BEGIN
{
	require("span::ExecuteCompiler:");
}

function string family_of(string name)
{
	string bare = replace(replace(name, ARGUMENTS, "@"), ARGUMENTS, "@");

	return replace(replace(replace(bare, ARGUMENTS, "@"), ARGUMENTS, "@"), "@", "<$>");
}

function void enter(int table, string name)
{
	inner[table, ++depth[table]] = 0;
	open[table, name]++;
}

/* Rounded times can make what is within a span seem longer than it. */
function void leave(int table, string name, int64_t time)
{
	int64_t own = time - inner[table, depth[table]];

	inner[table, --depth[table]] += time;
	@total[table, name] = sum(--open[table, name] == 0 ? time : 0);
	@self[table, name] = sum(own > 0 ? own : 0);
	@times[table, name] = count();
}

/* From clang 19 on, a header is an asynchronous span. */
span::Source:entry, span::Source:begin
{
	enter(HEADER, args->detail);
}

span::Source:return, span::Source:end
{
	leave(HEADER, args->detail, args[0]->duration);
}

span::InstantiateClass:entry, span::InstantiateFunction:entry
{
	enter(TEMPLATE, args->detail);
	enter(FAMILY, family_of(args->detail));
}

span::InstantiateClass:return, span::InstantiateFunction:return
{
	leave(TEMPLATE, args->detail, args[0]->duration);
	leave(FAMILY, family_of(args->detail), args[0]->duration);
}

span::OptFunction:return
{
	this->name = demangle(args->detail);
	@function_time[this->name] = sum(args[0]->duration);
	@function_times[this->name] = count();
}

span::ExecuteCompiler:return { @file_time[inputname] = sum(args[0]->duration); }
span::Frontend:return { @frontend[inputname] = sum(args[0]->duration); }
span::Backend:return { @backend[inputname] = sum(args[0]->duration); }

function void end_table(int64_t rows)
{
	if (rows > top)
		printf("Rows left out: %d. Use top=0 for all.\n\n", rows - top);
}

function void print_files()
{
	int64_t rows = 0;
	string file;

	for (file : @file_time) {
		if (++rows <= top) {
			row("build_files", "TOTAL", as_duration(aggval(@file_time[file])),
			    "FRONTEND", as_duration(aggval(@frontend[file])),
			    "BACKEND", as_duration(aggval(@backend[file])), "FILE", file);
		}
	}
	end_table(rows);
}

function void print_nested(int wanted, string title, string heading)
{
	int64_t rows = 0;
	int table;
	string name;

	for (table, name : @total) {
		if (table == wanted && ++rows <= top) {
			row(title, "TOTAL", as_duration(aggval(@total[table, name])),
			    "SELF", as_duration(aggval(@self[table, name])),
			    "TIMES", aggval(@times[table, name]), heading, name);
		}
	}
	end_table(rows);
}

function void print_functions()
{
	int64_t rows = 0;
	string name;

	for (name : @function_time) {
		if (++rows <= top) {
			row("build_functions", "TOTAL", as_duration(aggval(@function_time[name])),
			    "TIMES", aggval(@function_times[name]), "FUNCTION", name);
		}
	}
	end_table(rows);
}

END
{
	row("build", "FILES", agglen(@file_time), "TOTAL", as_duration(aggsum(@file_time)),
	    "FRONTEND", as_duration(aggsum(@frontend)), "BACKEND", as_duration(aggsum(@backend)));
	print_files();
	print_nested(HEADER, "headers", "HEADER");
	print_nested(TEMPLATE, "templates", "TEMPLATE");
	print_nested(FAMILY, "template_families", "TEMPLATE FAMILY");
	print_functions();
}
