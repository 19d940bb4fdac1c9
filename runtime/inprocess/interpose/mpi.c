// MPI, through its profiling interface: each MPI_X here calls PMPI_X.
//
// This is preloaded into mpirun and shells too, so it is not linked with MPI, and looks up what it
// needs at the first call. It reads only arguments that are significant in the calling rank.
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/inprocess/interpose/wrapper.h"

enum { none = -1 };

// An interpreter loads MPI as a dependency of a plugin, where only that plugin sees it.
static void* find_symbol(Call call, const char* name) {
  void* address = dlsym(RTLD_DEFAULT, name);
  Dl_info file;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is a return address.
  if (address == nullptr && dladdr((void*)call.caller, &file) != 0) {
    void* plugin = dlopen(file.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    address = plugin != nullptr ? dlsym(plugin, name) : nullptr;
  }
  if (address == nullptr) {
    // A plugin's tail call leaves the interpreter as the caller.
    void* library = dlopen("libmpi.so.40", RTLD_LAZY | RTLD_NOLOAD);
    address = library != nullptr ? dlsym(library, name) : nullptr;
  }
  dlerror();
  return address;
}

static void* cached_symbol(Call call, const char* name, _Atomic(void*)* cache) {
  void* address = atomic_load_explicit(cache, memory_order_relaxed);
  if (address == nullptr) {
    address = find_symbol(call, name);
    atomic_store_explicit(cache, address, memory_order_relaxed);
  }
  return address;
}

#define SYMBOL(name)                    \
  ({                                    \
    static _Atomic(void*) cache;        \
    cached_symbol(call, #name, &cache); \
  })

#define PMPI(name) ((typeof(&PMPI_##name))SYMBOL(PMPI_##name))

// Another MPI has other handles. Its calls are passed on as they are, and fire nothing.
static bool is_traced(Call call) {
  static atomic_bool is_foreign;
  if (!is_watched(call.function) || is_foreign) {
    return false;
  }
  if (SYMBOL(ompi_mpi_comm_world) == nullptr) {
    is_foreign = true;
    tell(on_foreign_mpi, call.function);
  }
  return !is_foreign;
}

// A stand-in for MPI, as some serial builds use, may lack the profiling names.
static void* real_function(void* profiled, const char* name) {
  void* address = profiled != nullptr ? profiled : dlsym(RTLD_NEXT, name);
  if (address == nullptr) {
    fprintf(stderr, "dtq: the program has called %s, but has no MPI library\n", name);
    abort();
  }
  return address;
}

// Until MPI_Init has returned, only the launcher knows.
static int world_rank(Call call) {
  static atomic_int known = none;
  if (known != none) {
    return known;
  }
  int has_begun = 0;
  int has_ended = 0;
  PMPI(Initialized)(&has_begun);
  PMPI(Finalized)(&has_ended);
  if (!has_begun || has_ended) {
    const char* text = getenv("OMPI_COMM_WORLD_RANK");
    return text != nullptr ? (int)strtol(text, nullptr, 10) : 0;
  }
  int rank = none;
  PMPI(Comm_rank)(SYMBOL(ompi_mpi_comm_world), &rank);
  known = rank;
  return rank;
}

static bool is_null(Call call, MPI_Comm comm) {
  return comm == nullptr || comm == SYMBOL(ompi_mpi_comm_null);
}

// The ranks that a message in `comm` can go to.
static MPI_Group peers_in(Call call, MPI_Comm comm) {
  int is_inter = 0;
  MPI_Group group = nullptr;
  PMPI(Comm_test_inter)(comm, &is_inter);
  (is_inter ? PMPI(Comm_remote_group) : PMPI(Comm_group))(comm, &group);
  return group;
}

// What is wrong in the program's call is left for that call to report.
static int in_world(Call call, MPI_Comm comm, int rank) {
  MPI_Comm world = SYMBOL(ompi_mpi_comm_world);
  if (rank < 0 || is_null(call, comm)) {
    return none;
  }
  if (comm == world) {
    return rank;
  }
  MPI_Group peers = peers_in(call, comm);
  MPI_Group all = peers_in(call, world);
  int size = 0;
  int translated = none;
  PMPI(Group_size)(peers, &size);
  if (rank < size) {
    PMPI(Group_translate_ranks)(peers, 1, &rank, all, &translated);
  }
  PMPI(Group_free)(&peers);
  PMPI(Group_free)(&all);
  return translated < 0 ? none : translated;
}

static int64_t bytes_in(Call call, int64_t count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count > 0 && type != nullptr && type != SYMBOL(ompi_mpi_datatype_null)) {
    PMPI(Type_size_x)(type, &size);
  }
  return count * size;
}

static int own_rank(Call call, MPI_Comm comm) {
  int rank = 0;
  PMPI(Comm_rank)(comm, &rank);
  return rank;
}

static int peer_count(Call call, MPI_Comm comm) {
  int is_inter = 0;
  int size = 0;
  if (!is_null(call, comm)) {
    PMPI(Comm_test_inter)(comm, &is_inter);
    (is_inter ? PMPI(Comm_remote_size) : PMPI(Comm_size))(comm, &size);
  }
  return size;
}

static int64_t total(const int* counts, int size) {
  int64_t sum = 0;
  for (int i = 0; counts != nullptr && i < size; ++i) {
    sum += counts[i];
  }
  return sum;
}

typedef struct Message {
  int peer;
  int tag;
  int64_t bytes;
} Message;

static const Message no_message = {none, none, 0};

static Message message(Call call, MPI_Comm comm, int peer, int tag, int count, MPI_Datatype type) {
  return (Message){in_world(call, comm, peer), tag < 0 ? none : tag,
                   peer == MPI_PROC_NULL ? 0 : bytes_in(call, count, type)};
}

static Message arrived(Call call, MPI_Comm comm, const MPI_Status* status) {
  MPI_Count bytes = 0;
  PMPI(Get_elements_x)(status, SYMBOL(ompi_mpi_byte), &bytes);
  return (Message){in_world(call, comm, status->MPI_SOURCE), status->MPI_TAG, bytes};
}

static Message to_all(Call call, int64_t count, MPI_Datatype type) {
  return (Message){none, none, bytes_in(call, count, type)};
}

// The root of a collective between two groups has no share of its own.
static Message share(Call call, MPI_Comm comm, int root, int count, MPI_Datatype type) {
  return root < 0 ? no_message : message(call, comm, root, none, count, type);
}

static int own_count(Call call, MPI_Comm comm, const int* counts) {
  return counts == nullptr || is_null(call, comm) ? 0 : counts[own_rank(call, comm)];
}

static int local_count(Call call, MPI_Comm comm) {
  int size = 0;
  if (!is_null(call, comm)) {
    PMPI(Comm_size)(comm, &size);
  }
  return size;
}

static void fire(Call call, Happening happening, Message message, int result) {
  fire_record(
      call, happening,
      (Record){.words = {world_rank(call), message.peer, message.tag, message.bytes, result}},
      nullptr);
}

// `sent` describes the call. `before` is a statement, and `after` describes a call that succeeded.
#define WRAP_WITH(name, parameters, arguments, sent, before, after)          \
  EXPORT(int, MPI_##name, parameters) {                                      \
    const Call call = THIS_CALL(in_MPI_##name);                              \
    typeof(&wrap_MPI_##name) real =                                          \
        (typeof(&MPI_##name))real_function((void*)PMPI(name), "MPI_" #name); \
    if (!is_traced(call)) {                                                  \
      return real(LIST arguments);                                           \
    }                                                                        \
    const Message asked = sent;                                              \
    LIST before;                                                             \
    fire(call, on_entry, asked, 0);                                          \
    const int result = real(LIST arguments);                                 \
    fire(call, on_return, result == MPI_SUCCESS ? (after) : asked, result);  \
    return result;                                                           \
  }

#define WRAP(name, parameters, arguments, sent) \
  WRAP_WITH(name, parameters, arguments, sent, (), asked)

// Its return tells what arrived, even if the program does not ask.
#define WRAP_RECEIVER(name, parameters, arguments, sent)                            \
  WRAP_WITH(name, (LIST parameters, MPI_Comm comm, MPI_Status * status),            \
            (LIST arguments, comm, status), sent,                                   \
            (MPI_Status own; status = status == MPI_STATUS_IGNORE ? &own : status), \
            arrived(call, comm, status))

#define WRAP_SENDERS(blocking, immediate)                                                  \
  WRAP(blocking,                                                                           \
       (const void* data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm), \
       (data, count, type, peer, tag, comm), message(call, comm, peer, tag, count, type))  \
  WRAP(immediate,                                                                          \
       (const void* data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,  \
        MPI_Request* request),                                                             \
       (data, count, type, peer, tag, comm, request), message(call, comm, peer, tag, count, type))

#define WRAP_COLLECTIVES(blocking, immediate, parameters, arguments, sent) \
  WRAP(blocking, parameters, arguments, sent)                              \
  WRAP(immediate, (LIST parameters, MPI_Request * request), (LIST arguments, request), sent)

#define REDUCTION const void *data, void *into, int count, MPI_Datatype type, MPI_Op op
#define REDUCED data, into, count, type, op
#define SOURCE const void *data, int count, MPI_Datatype type
#define SOURCES const void *data, const int counts[], const int places[], MPI_Datatype type
#define TARGET void *into, int into_count, MPI_Datatype into_type
#define TARGETS void *into, const int into_counts[], const int into_places[], MPI_Datatype into_type

WRAP(Init, (int* argc, char*** argv), (argc, argv), no_message)
WRAP(Init_thread, (int* argc, char*** argv, int level, int* given), (argc, argv, level, given),
     no_message)
WRAP(Finalize, (void), (), no_message)

WRAP_SENDERS(Send, Isend)
WRAP_SENDERS(Bsend, Ibsend)
WRAP_SENDERS(Rsend, Irsend)
WRAP_SENDERS(Ssend, Issend)
WRAP_RECEIVER(Recv, (TARGET, int peer, int tag), (into, into_count, into_type, peer, tag),
              message(call, comm, peer, tag, into_count, into_type))
WRAP(Irecv, (TARGET, int peer, int tag, MPI_Comm comm, MPI_Request* request),
     (into, into_count, into_type, peer, tag, comm, request),
     message(call, comm, peer, tag, into_count, into_type))
WRAP_RECEIVER(Sendrecv, (SOURCE, int peer, int tag, TARGET, int from, int from_tag),
              (data, count, type, peer, tag, into, into_count, into_type, from, from_tag),
              message(call, comm, peer, tag, count, type))
WRAP_RECEIVER(Sendrecv_replace, (TARGET, int peer, int tag, int from, int from_tag),
              (into, into_count, into_type, peer, tag, from, from_tag),
              message(call, comm, peer, tag, into_count, into_type))
WRAP_RECEIVER(Probe, (int peer, int tag), (peer, tag), message(call, comm, peer, tag, 0, nullptr))
WRAP(Iprobe, (int peer, int tag, MPI_Comm comm, int* flag, MPI_Status* status),
     (peer, tag, comm, flag, status), message(call, comm, peer, tag, 0, nullptr))

WRAP(Start, (MPI_Request * request), (request), no_message)
WRAP(Startall, (int count, MPI_Request requests[]), (count, requests), no_message)
WRAP(Wait, (MPI_Request * request, MPI_Status* status), (request, status), no_message)
WRAP(Waitall, (int count, MPI_Request requests[], MPI_Status* statuses),
     (count, requests, statuses), no_message)
WRAP(Waitany, (int count, MPI_Request requests[], int* index, MPI_Status* status),
     (count, requests, index, status), no_message)
WRAP(Waitsome, (int count, MPI_Request requests[], int* done, int indexes[], MPI_Status statuses[]),
     (count, requests, done, indexes, statuses), no_message)
WRAP(Test, (MPI_Request * request, int* flag, MPI_Status* status), (request, flag, status),
     no_message)
WRAP(Testall, (int count, MPI_Request requests[], int* flag, MPI_Status statuses[]),
     (count, requests, flag, statuses), no_message)
WRAP(Testany, (int count, MPI_Request requests[], int* index, int* flag, MPI_Status* status),
     (count, requests, index, flag, status), no_message)
WRAP(Testsome, (int count, MPI_Request requests[], int* done, int indexes[], MPI_Status statuses[]),
     (count, requests, done, indexes, statuses), no_message)

WRAP_COLLECTIVES(Barrier, Ibarrier, (MPI_Comm comm), (comm), no_message)
WRAP_COLLECTIVES(Bcast, Ibcast, (TARGET, int root, MPI_Comm comm),
                 (into, into_count, into_type, root, comm),
                 message(call, comm, root, none, into_count, into_type))
WRAP_COLLECTIVES(Reduce, Ireduce, (REDUCTION, int root, MPI_Comm comm), (REDUCED, root, comm),
                 message(call, comm, root, none, count, type))
WRAP_COLLECTIVES(Allreduce, Iallreduce, (REDUCTION, MPI_Comm comm), (REDUCED, comm),
                 to_all(call, count, type))
WRAP(Scan, (REDUCTION, MPI_Comm comm), (REDUCED, comm), to_all(call, count, type))
WRAP(Exscan, (REDUCTION, MPI_Comm comm), (REDUCED, comm), to_all(call, count, type))
WRAP(Reduce_scatter,
     (const void* data, void* into, const int counts[], MPI_Datatype type, MPI_Op op,
      MPI_Comm comm),
     (data, into, counts, type, op, comm),
     to_all(call, total(counts, local_count(call, comm)), type))

// With MPI_IN_PLACE, the rank's share is described on the other side.
// NOLINTBEGIN(performance-no-int-to-ptr): that constant is such a cast.
WRAP(Gather, (SOURCE, TARGET, int root, MPI_Comm comm),
     (data, count, type, into, into_count, into_type, root, comm),
     data == MPI_IN_PLACE ? share(call, comm, root, into_count, into_type)
                          : share(call, comm, root, count, type))
WRAP(Gatherv, (SOURCE, TARGETS, int root, MPI_Comm comm),
     (data, count, type, into, into_counts, into_places, into_type, root, comm),
     data == MPI_IN_PLACE ? share(call, comm, root, own_count(call, comm, into_counts), into_type)
                          : share(call, comm, root, count, type))
WRAP(Scatter, (SOURCE, TARGET, int root, MPI_Comm comm),
     (data, count, type, into, into_count, into_type, root, comm),
     into == MPI_IN_PLACE ? share(call, comm, root, count, type)
                          : share(call, comm, root, into_count, into_type))
WRAP(Scatterv, (SOURCES, TARGET, int root, MPI_Comm comm),
     (data, counts, places, type, into, into_count, into_type, root, comm),
     into == MPI_IN_PLACE ? share(call, comm, root, own_count(call, comm, counts), type)
                          : share(call, comm, root, into_count, into_type))
WRAP(Allgather, (SOURCE, TARGET, MPI_Comm comm),
     (data, count, type, into, into_count, into_type, comm),
     data == MPI_IN_PLACE ? to_all(call, into_count, into_type) : to_all(call, count, type))
WRAP(Allgatherv, (SOURCE, TARGETS, MPI_Comm comm),
     (data, count, type, into, into_counts, into_places, into_type, comm),
     data == MPI_IN_PLACE ? to_all(call, own_count(call, comm, into_counts), into_type)
                          : to_all(call, count, type))
WRAP(Alltoall, (SOURCE, TARGET, MPI_Comm comm),
     (data, count, type, into, into_count, into_type, comm),
     data == MPI_IN_PLACE ? to_all(call, WORD(into_count) * peer_count(call, comm), into_type)
                          : to_all(call, WORD(count) * peer_count(call, comm), type))
WRAP(Alltoallv, (SOURCES, TARGETS, MPI_Comm comm),
     (data, counts, places, type, into, into_counts, into_places, into_type, comm),
     data == MPI_IN_PLACE ? to_all(call, total(into_counts, peer_count(call, comm)), into_type)
                          : to_all(call, total(counts, peer_count(call, comm)), type))
// NOLINTEND(performance-no-int-to-ptr)

WRAP(Comm_dup, (MPI_Comm comm, MPI_Comm* copy), (comm, copy), no_message)
WRAP(Comm_split, (MPI_Comm comm, int colour, int key, MPI_Comm* part), (comm, colour, key, part),
     no_message)
WRAP(Comm_free, (MPI_Comm * comm), (comm), no_message)
