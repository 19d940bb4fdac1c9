// What dtq and its BPF programs both see. It is C, and C++.
//
// Each CPU has a ring. A record is an event without its parts. Those follow it as pieces, which are
// complete by the time that the event is, though other threads' records may lie between them.
#pragma once

#include "runtime/trace/model/event_kinds.h"

#ifdef __cplusplus
namespace dtq::live::bpf {
#endif

// NOLINTBEGIN(performance-enum-size, modernize-use-using)

// As EventHeader. A tracepoint's `number` is its place in the Request.
typedef struct RecordHeader {
  __u64 time;
  __s32 pid;
  __s32 tid;
  __u16 number;
  __s16 cpu;
  __u8 kind;
  __u8 words;
  __u16 parts;
} RecordHeader;

// Beside those of EventKind.
enum RecordKind {
  // The time and tid of its event, then a PartHeader and bytes.
  piece_record = 128,
  // At a call's return, the memory that could not be read at its entry: the time of that entry.
  late_memory_record,
  // See python/kernel_samples.h.
  python_sample_record,
  // A call that begins a CallTally: its result, the tally's place, and the `state` that it ends.
  tallied_call_record,
};

// Beside those of PartKind.
enum PieceKind {
  // Goes on where the piece before it ends.
  continued_piece = 128,
  // What return probes replace return addresses with. It comes before the next kind, on arm64.
  trampoline_piece,
  // An address that one has replaced, and as `address` the stack pointer at the function's entry.
  return_address_piece,
  // No bytes: a late_memory_record will follow.
  retry_piece,
};

enum {
  most_loads = 3,
  most_kernel_loads = 7,
  most_steps_in_recipe = 128,
  most_steps = 2048,
  most_recipes = 1024,
  most_tracepoints = 4096,
  most_located_fields = 8,
  most_tasks = 1 << 17,
  saved_slots = 8,
  // The recipes for an event that is not wanted, and for one that needs nothing but its words.
  no_recipe = 0,
  plain_recipe = 1,
};

// The cookie of a site in a process has the site's id in its low half, then the pid, and then the
// recipe.
enum { cookie_pid_shift = 32, cookie_pid_mask = (1 << 22) - 1, cookie_recipe_shift = 54 };

// The first two are as Stop. The others come only if children are followed: a process has new code
// and does not wait, or its attachments are of no more use.
enum SummonsKind { waits_after_mapping, waits_before_birth, has_run_on, has_ended };

// How long a thread waits for dtq to do anything, in nanoseconds.
enum { patience = 2000000000 };
// A ring is at least a page, and the largest pages have 64 KiB.
enum {
  doorbell_size = 64 << 10,
  summons_ring_size = 256 << 10,
  ticket_slots = 1024,
  most_roots = 4096
};

typedef struct Summons {
  __u64 time;
  __s32 pid;
  __s32 tid;
  __u32 kind;
  __u32 ticket;
} Summons;

// For each CPU. Entries have the even places, and returns the odd.
enum { tally_places = 1024, most_in_tally = 1024 };

// Counts the calls that are like the last of which dtq has been told for its place.
typedef struct CallTally {
  // A serial in the high half, and the count in the low, so that dtq can read both at once.
  __u64 state;
  __s64 result;
  __s32 tid;
  // Plus 1.
  __u32 number;
  // As in Shared.
  __u32 age;
} CallTally;

enum OperandBase { zero_base, event_base, saved_base };

// As EventValue. An `event_base` is as Place.
typedef struct Operand {
  __u8 base;
  __u8 size;
  __u16 place;
  __u16 index_place;
  __u8 scale;
  __u8 load_count;
  __s64 offset;
  __s64 loads[most_loads];
  __u32 kernel_load_count;
  __s32 kernel_loads[most_kernel_loads];
} Operand;

enum StepKind { save_step, read_step, read_string_step, kernel_step, kernel_string_step };

typedef struct Step {
  __u16 kind;
  // That of a save, or a kernel read's place in its Capture.
  __u16 slot;
  // As in MemoryRead.
  __u16 unit;
  __u16 most;
  Operand address;
  Operand size;
} Step;

// As Capture.
typedef struct Recipe {
  __u16 first_step;
  __u16 steps;
  __u8 kernel_stack;
  __u8 user_stack;
} Recipe;

typedef struct TracepointRecipe {
  __u16 recipe;
  __u16 fixed_size;
  __u16 in_any_task;
  // Where the __data_loc fields are, and what their offsets count from. 0 ends the list.
  __u16 located[most_located_fields];
  __u16 located_from[most_located_fields];
} TracepointRecipe;

// Fixed before the programs are loaded, so the verifier drops the code that they turn off.
typedef struct Settings {
  // The id of the cgroup that is traced, or 0.
  __u64 cgroup;
  // Whether the processes in the map `roots` are. With neither, the whole system is.
  __u32 has_roots;
  __u32 call_arguments;
  __u32 copy_size;
  __u32 user_stack_size;
  __u32 doorbell_bytes;
  __u8 is_command;
  __u8 has_steps;
  __u8 has_stacks;
  __u8 has_functions;
  // How many words each function_hit has.
  __u8 function_words;
  __u8 source_lines;
  __u8 has_entry_reads;
  __u8 credentials;
  __u8 cgroups;
  __u8 follows_children;
  __u8 next_threads;
  __u8 tallies_calls;
  // Recipes.
  __u16 forks;
  __u16 execs;
  __u16 exits;
  __u16 signals_sent;
  __u16 signals_handled;
  __u16 switches;
  __u16 wakeups;
  __u16 call_entries[call_numbers];
  __u16 call_returns[call_numbers];
  // As in Capture. A 32-bit program's results have another sign, so all of those are told.
  __u8 needs_failure[narrow_calls];
} Settings;

typedef struct Shared {
  __u64 lost_events;
  __u64 untracked_tasks;
  __s64 living_tasks;
  // dtq's pid namespace, how deep that lies, and dtq's pid in the first one.
  __u64 namespace_address;
  __u32 namespace_level;
  __s32 own_process;
  // The address of the cgroup that is "/" to dtq.
  __u64 cgroup_root;
  // Set with the doorbell, and cleared by dtq.
  __u32 has_rung;
  __u32 has_command_run;
  // Goes up whenever a thread ends or gets another name.
  __u32 tally_age;
  // By number, whether dtq has been told of a return.
  __u8 has_returned[narrow_calls];
  // A thread that comes to a stop takes the next ticket, and waits until its slot has that number.
  __u32 tickets;
  __u32 released[ticket_slots];
  // How many have given up waiting.
  __u32 stop_timeouts;
  // While dtq keeps changing this, they wait on.
  __u32 attach_progress;
  // One more than that was when a thread last gave up.
  __u32 stalled_progress;
  // Once it is set, none waits.
  __u32 is_closing;
  Recipe recipes[most_recipes];
  Step steps[most_steps];
  TracepointRecipe tracepoints[most_tracepoints];
} Shared;

// A traced thread. The key is the address of its task_struct, which outlasts its ids.
typedef struct Task {
  __s32 pid;
  __s32 tid;
  __u32 uid;
  __u32 gid;
  __u32 is_living;
  // The command before its execve.
  __u8 is_gated;
  // One of dtq's own, whose calls would feed on each other.
  __u8 is_own;
  __u16 retry_recipe;
  // The last call that it entered of those which may return under another number, plus 1.
  __u16 renumbered_call;
  // Kept while it has a seccomp filter: it has returned from a call, and entered none since.
  __u8 is_between_calls;
  __u64 retry_time;
  __u64 saved[saved_slots];
} Task;

// NOLINTEND(performance-enum-size, modernize-use-using)

#ifdef __cplusplus
}  // namespace dtq::live::bpf
#endif
