/*
 * failed_lookups: the files that a program looks for in vain, and where it looks.
 *
 * Counts the calls on a path that fail with ENOENT or ENOTDIR, and the time that they take. The
 * first table is by the file's name, with where a file of that name was found in the end. One that
 * was never found may be what the program lacks. The second is by folder: one with many misses and
 * no hits can be taken out of its search path.
 *
 * Needs system calls with their strings.
 *
 * Example: dtq -s failed_lookups -- python3 -c 'import json'
 */

#pragma D option quiet
#pragma D option aggsortrev
#pragma D parameter name "" "Only threads of this name"
#pragma D parameter path "" "Only paths that hold this text"
#pragma D parameter top 20 "The most rows of each table; 0 for all"

/* By a file's name. */
string found_at[string];
self uint64_t entered;

function int64_t time_of(int64_t nanoseconds)
{
	return recorded("timestamp") ? as_duration(nanoseconds) : NULL;
}

BEGIN
{
	require("args->path", "syscall:::return");
}

/* An empty path stands for a descriptor. */
syscall:::entry
/args->path != ""/
{
	self->entered = trace_time;
}

syscall:::return
/args->path != "" && is_named[$name]/
{
	this->path = recorded("syscall::dup3:return") ? fullpath(args->path, args->dirfd) : args->path;
	if (index(this->path, $path) >= 0) {
		this->file = basename(this->path);
		this->folder = dirname(this->path);
		this->time = trace_time - self->entered;
		@lookups = count();
		if (errno == ENOENT || errno == ENOTDIR) {
			@file_misses[this->file] = count();
			@file_time[this->file] = sum(this->time);
			@folder_misses[this->folder] = count();
			@folder_time[this->folder] = sum(this->time);
		} else {
			@folder_hits[this->folder] = count();
			if (errno == 0) {
				found_at[this->file] = this->path;
			}
		}
	}
}

END
{
	row("lookup_totals", "MISSES", aggsum(@file_misses), "LOOKUPS", aggval(@lookups),
	    "SHARE", as_percent(aggsum(@file_misses), aggval(@lookups)),
	    "TIME", time_of(aggsum(@file_time)));
	this->files = agglen(@file_misses);
	this->folders = agglen(@folder_misses);
	trunc(@lookups);
	trunc(@file_misses, row_limit[$top]);
	trunc(@folder_misses, row_limit[$top]);
}

END
{
	for (this->file : @file_misses) {
		row("files", "MISSES", aggval(@file_misses[this->file]),
		    "TIME", time_of(aggval(@file_time[this->file])), "FILE", this->file,
		    "FOUND AT", found_at[this->file]);
	}
	print_rows_left_out(this->files, $top);
	printf("\n");
	for (this->folder : @folder_misses) {
		row("folders", "MISSES", aggval(@folder_misses[this->folder]),
		    "HITS", aggval(@folder_hits[this->folder]),
		    "TIME", time_of(aggval(@folder_time[this->folder])), "FOLDER", this->folder);
	}
	print_rows_left_out(this->folders, $top);
}
