/*
 * leaks: memory that was never freed, by the code that allocated it.
 *
 * It follows malloc, calloc, realloc, the aligned forms and C++'s new in the command and its
 * descendants, and prints what each still held when it exited or the run ended. That is Valgrind's
 * "in use at exit": a block counts even if the program still has a pointer to it. A forked child
 * is not charged with its parent's blocks, nor a program with those from before its exec.
 *
 * With -c it needs no root, and `dtq record -s leaks` keeps a run for later. With -p it needs root,
 * costs far more, and knows only of what is allocated while it is attached.
 *
 * What the C and C++ libraries keep for themselves is set aside, and more of that is recognised if
 * their debug symbols are installed. Memory from mmap, or from an allocator that is linked into the
 * program, is not seen.
 *
 * Example: dtq -s leaks -c ./app
 * Example: dtq check -s leaks -c ./app max_leaked=0
 * For flame graphs: frames=100
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortrev
#pragma D parameter top 10 "The most stacks to print; 0 for all"
#pragma D parameter frames 8 "The most frames of a stack"
#pragma D parameter runtime 0 "With 1, also count what the C and C++ libraries keep for themselves"
#pragma D parameter max_leaked -1 "Fail if more bytes than this are left; -1 for no limit"

inline int is_preloaded = recorded("libc::malloc:return");

/* A program gets a number for as long as it has one address space. */
int programs, program_of[pid_t], has_been_replaced[int];
string name_of_program[int];

/* So does each stack that allocates. Some frames are needed only to tell whose it is. */
inline dt_stack_t whole_stack = ustack($frames > 16 ? $frames : 16);
int sites, site_at[dt_stack_t], is_left_out[int];
dt_stack_t frames_of[int];

/* The size is kept with one added, since it may be 0. */
int64_t size_of[int, uintptr_t];
int site_of[int, uintptr_t];

/* The call that the thread is in. */
self int depth, old_site;
self int64_t asked, old_size;
self uintptr_t old_block, place;

/*
 * What no program can give back: the linker's tables, C++'s reserve for exceptions, streams'
 * buffers, locales, messages, time zones, the environment, and the caches of users and hosts.
 */
function int is_of_runtime(dt_stack_t frames)
{
	return matches((string)frames, "^(libc\\.so\\.6`.*\n)+(ld-linux|libstdc\\+\\+.*\nld-linux|"
	    "libc\\.so\\.6`_*(IO_w?(file_)?doalloc|setlocale|[a-z]*gettext|[a-z_]*textdomain|"
	    "localtime|tzset|tz_convert|mktime|strftime|setenv|putenv|add_to_environ|nss_|res_|resolv_|"
	    "wcsmbs_|gconv_(load|get|read|find)|get(pw|gr)(uid|gid|nam)|get(host|serv|proto)by|"
	    "cxa_atexit|new_exitfn))");
}

function int this_site()
{
	int site = site_at[whole_stack];

	if (site == 0) {
		site_at[whole_stack] = site = ++sites;
		frames_of[site] = ustack($frames);
		is_left_out[site] = !$runtime && is_of_runtime(whole_stack);
	}
	return site;
}

function void charge(uintptr_t block, int64_t size, int site)
{
	if (program_of[pid] == 0) {
		program_of[pid] = ++programs;
		name_of_program[programs] = execname;
	}
	int program = program_of[pid];

	size_of[program, block] = size + 1;
	site_of[program, block] = site;
	@held_bytes[program, site] = sum(size);
	@held_blocks[program, site] = sum(1);
}

/* This is for a call's entry, since another thread may be given the address before the return. */
function void give_up(uintptr_t block)
{
	int program = program_of[pid];

	self->old_block = block;
	self->old_size = size_of[program, block];
	if (self->old_size != 0) {
		self->old_site = site_of[program, block];
		@held_bytes[program, self->old_site] = sum(1 - self->old_size);
		@held_blocks[program, self->old_site] = sum(-1);
		size_of[program, block] = site_of[program, block] = 0;
	}
}

/* A realloc() that fails leaves the block as it was. */
function void returned(uintptr_t block, int64_t size)
{
	if (block != 0) {
		charge(block, size, this_site());
		@allocations = count();
	} else if (probefunc == "realloc" && size != 0 && self->old_size != 0) {
		charge(self->old_block, self->old_size - 1, self->old_site);
	}
}

BEGIN
{
	if (!recorded("pid*:libc.so.6:malloc:entry")) {
		require("libc::malloc:return");
	}
}

libc::free:entry, libc::realloc:entry { give_up(args->address); }
libc::calloc:return { returned(arg1, args->count * args->size); }
libc::malloc:return, libc::realloc:return, libc::*valloc:return, libc::*align*:return
{
	returned(arg1, args->size);
}

/* In the C library itself, these call one another. Only the outermost call counts. */
pid*:libc.so.6:malloc:entry, pid*:libc.so.6:calloc:entry, pid*:libc.so.6:realloc:entry,
pid*:libc.so.6:memalign:entry, pid*:libc.so.6:aligned_alloc:entry, pid*:libc.so.6:valloc:entry,
pid*:libc.so.6:pvalloc:entry, pid*:libc.so.6:posix_memalign:entry
/!is_preloaded && self->depth++ == 0/
{
	self->place = arg0;
	self->asked = probefunc == "calloc" ? arg0 * arg1 : probefunc == "posix_memalign" ? arg2 :
	    matches(probefunc, "^realloc|align") ? arg1 : arg0;
	give_up(probefunc == "realloc" ? arg0 : 0);
}

pid*:libc.so.6:free:entry /!is_preloaded && self->depth == 0/ { give_up(arg0); }

pid*:libc.so.6:malloc:return, pid*:libc.so.6:calloc:return, pid*:libc.so.6:realloc:return,
pid*:libc.so.6:memalign:return, pid*:libc.so.6:aligned_alloc:return, pid*:libc.so.6:valloc:return,
pid*:libc.so.6:pvalloc:return
/!is_preloaded && self->depth > 0 && --self->depth == 0/
{
	returned(arg1, self->asked);
}

pid*:libc.so.6:posix_memalign:return
/!is_preloaded && self->depth > 0 && --self->depth == 0/
{
	returned((int)arg1 == 0 ? *(uintptr_t *)copyin(self->place, sizeof (uintptr_t)) : 0, self->asked);
}

proc:::exec-success { has_been_replaced[program_of[pid]] = 1; }
proc:::exec-success, proc:::exit { program_of[pid] = 0; }

END
{
	for (this->program, this->site : @held_blocks) {
		this->blocks = aggval(@held_blocks[this->program, this->site]);
		this->bytes = aggval(@held_bytes[this->program, this->site]);
		this->name = name_of_program[this->program];
		if (this->blocks > 0 && !has_been_replaced[this->program]) {
			if (is_left_out[this->site]) {
				@kept = sum(this->bytes);
			} else {
				@leaked[this->name, frames_of[this->site]] = sum(this->bytes);
				@blocks[this->name, frames_of[this->site]] = sum(this->blocks);
			}
		}
	}
	printf("Never freed: %d bytes, in %d of %d blocks.\n", aggsum(@leaked), aggsum(@blocks),
	    aggval(@allocations));
	if (aggval(@kept) > 0) {
		printf("The C and C++ libraries keep %d bytes more. Use runtime=1 to see those.\n",
		    aggval(@kept));
	}
	this->rank = 0;
	for (this->name, this->stack : @leaked) {
		if (++this->rank <= row_limit[$top]) {
			this->bytes = aggval(@leaked[this->name, this->stack]);
			row("leaks", "BYTES", as_size(this->bytes),
			    "BLOCKS", aggval(@blocks[this->name, this->stack]),
			    "SHARE", as_percent(this->bytes, aggsum(@leaked)),
			    "NAME", this->name, "STACK", this->stack);
		}
	}
	if (this->rank > row_limit[$top]) {
		printf("\nStacks left out: %d. Use top=0 for all.\n", this->rank - $top);
	}
	if ($max_leaked >= 0) {
		assert(aggsum(@leaked) <= $max_leaked, "%d bytes were never freed, over the limit of %d",
		    aggsum(@leaked), $max_leaked);
	}
	/* This prints no text, and gives --format folded all the stacks. */
	printa("", @leaked);
	trunc(@held_bytes);
	trunc(@held_blocks);
	trunc(@blocks);
	trunc(@kept);
	trunc(@allocations);
}
