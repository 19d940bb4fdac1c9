// What a trace can be asked about: its probes, and the fields that each of them carries.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/abi/probe.h"
#include "runtime/base/word.h"

namespace dtq {

// A `real` is D's `double`.
enum class FieldType : std::uint8_t { int64, uint64, string, real };

// A name can be planned once as an integer, once as a real and once as a string.
constexpr FieldType column_type(FieldType type) {
  return type == FieldType::uint64 ? FieldType::int64 : type;
}

// A field is named by the D expression that reads it: "cpu", "ppid", "uid", "args[0]",
// "args[1]->pr_pid", "args->prev_comm", "args->args[2]". arg0 to arg9 and errno need no entry:
// every probe has them, and they are 0 unless the source says otherwise. "stack" and "ustack" are
// strings; see symbol.h.
struct Field {
  std::string name;
  FieldType type = FieldType::int64;

  bool operator==(const Field&) const = default;
};

// What the firings of a probe carry. Many probes share one signature.
struct Signature {
  std::vector<Field> fields = {};
  // The D types of args[0], args[1] and so on, as `-lv` lists them.
  std::vector<std::string> argument_types = {};
  // Whether firings come with bytes of the process's memory, for copyinstr() and copyin().
  bool has_memory = false;

  const Field* find(std::string_view name) const;
};

// Whose descriptions can match a probe.
enum class Audience : std::uint8_t {
  all,
  // It stands for another probe before the time of `--from`, when only libraries are listening.
  libraries,
  // It only takes up an id, so that a recording's probes have the ids that they had.
  nobody,
};

struct Probe {
  ProbeName name;
  const Signature* signature = nullptr;
  // Set on a `profile` probe that fires on a recording's samples, whatever rate a script asks for.
  // The value is the samples' rate in hertz, or 0 if they have no fixed rate.
  std::optional<std::uint64_t> sample_rate = {};
  Audience audience = Audience::all;
};

// Ids that mean the same in every catalogue. A `thread_gone` row tells the engine to forget the
// thread's `self->` variables; no script can name it.
inline constexpr ProbeId thread_gone_probe = 0;
inline constexpr ProbeId begin_probe = 1;
inline constexpr ProbeId end_probe = 2;
inline constexpr ProbeId error_probe = 3;

// Only grows, so ids and references stay valid. A source may add probes while it is being read.
class Catalogue {
 public:
  Catalogue();
  Catalogue(const Catalogue&) = delete;
  Catalogue& operator=(const Catalogue&) = delete;

  // Its owner may add fields to it later; see Discovery.
  Signature* add_signature(Signature signature);

  // Adding a name again gives the id that it already has, unless the audience is not `all`.
  ProbeId add(Probe probe);

  // Gives each probe that was added more than once all the fields that its signatures have now.
  void unite_signatures();

  std::optional<ProbeId> find(const ProbeName& name) const;
  const Probe& operator[](ProbeId id) const { return probes_[id]; }
  ProbeId size() const { return static_cast<ProbeId>(probes_.size()); }

  // The signature of the probes that dtq fires itself: BEGIN, END, ERROR and tick-N.
  const Signature* own_signature() const { return &signatures_.front(); }

 private:
  std::deque<Signature> signatures_;
  std::deque<Probe> probes_;
  std::unordered_map<std::string, ProbeId> ids_;
  // Of probes that were added with more than one signature.
  std::map<ProbeId, std::vector<const Signature*>> parts_;
  std::map<std::vector<const Signature*>, Signature*> unions_;
};

// dtq's own process, as BEGIN and `$pid` show it.
struct Tracer {
  std::int32_t pid = 0;
  std::int32_t ppid = 0;
  std::uint32_t uid = 0;
  std::uint32_t gid = 0;
};

// What holds for a trace as a whole. Known once the source is open.
struct TraceInfo {
  // For messages: "perf.data file", "strace log".
  std::string format = {};
  // Without timestamps, every row's time is 0, and `timestamp` and tick-N are refused.
  bool has_timestamps = false;
  // walltimestamp minus timestamp, if the trace ties its clock to the calendar.
  std::optional<std::int64_t> wall_clock_offset = {};
  // The process of the recorded command: the default for $target.
  std::optional<std::int32_t> target_pid = {};
  // Whether its processes are running now.
  bool is_live = false;
  // As uname gives it: "x86_64". Empty if the trace does not say.
  std::string architecture = {};
  // For a .dtq file: the `format` of what was recorded, and the dtq that watched it.
  std::string recorded_from = {};
  std::optional<Tracer> tracer = {};
  // Of running processes, or a recording of them: "BPF" or "ptrace".
  std::string backend = {};
};

}  // namespace dtq
