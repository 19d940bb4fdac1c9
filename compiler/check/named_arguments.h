// `args->path` and its kin in `syscall` probes, and format_call().
//
// A trace holds only argN and memory, so these are no fields. Clauses that the compiler adds, as
// if from a library, read each argument at the entry of the calls that have it, and leave it in a
// variable. Live, nothing is therefore copied for any other call.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/check/call_nodes.h"
#include "compiler/parse/syntax.h"

namespace dtq {

class NamedArguments {
 public:
  explicit NamedArguments(Checker& checker) : nodes_(checker) {}

  // These are about the clause that is being checked. `path` is such as "args->fd".

  // Null unless one of its calls has the argument. `field` is the same in its other probes, if any.
  const tree::Node* read(const std::string& path, const tree::Node* field, const Location& where);
  // The paths that read() knows.
  std::vector<std::string> paths() const;
  const tree::Node& format_call(const Location& where, const tree::Node* shown_bytes);

  // For what read() has given: whether the event has it. Null for any other node.
  const tree::Node* test_for(const tree::Node& value) const;
  // Nothing if `path` is no argument of these calls; else whether the trace holds it.
  std::optional<bool> is_recorded(const syntax::Name& path,
                                  std::span<const tree::Description> descriptions,
                                  bool is_required) const;

  // Once all other clauses have been checked. They must run before those.
  std::vector<tree::Clause> take_clauses();

 private:
  // The variables in which one argument is left. `entered` and `shown` are the name of the last
  // call that had it, and of that call again if the trace showed its value.
  struct Keeping {
    const tree::Node* value;
    const tree::Node* entered;
    const tree::Node* shown;
    std::set<std::string> calls = {};
  };

  // The variables for format_call().
  struct Notes {
    const tree::Node* entered;
    // A bit for each register that the trace shows, and above those one for a 32-bit program.
    const tree::Node* shape;
    // What the call has made of its arguments, such as which descriptors are ready.
    const tree::Node* outcome;
    const tree::Node* result;
    const tree::Node* error;
    // By register: its value, and what it points to.
    std::vector<const tree::Node*> words = {};
    std::vector<const tree::Node*> texts = {};
    // The registers that lead to what the call fills in. Live, each takes one of a thread's few
    // slots, so they are numbered within the call.
    std::vector<const tree::Node*> kept = {};
    Word shown_bytes = 0;
    std::set<std::string> calls = {};
    std::set<std::string> returns = {};
    bool has_every_call = false;
    bool has_every_return = false;
  };

  std::optional<std::string> obstacle(const std::set<std::string>& calls, bool is_string) const;
  void require(std::string_view what, const std::set<std::string>& calls, bool is_string,
               const Location& where) const;
  const tree::Node* read_in_place(std::string_view name, const CallProbes& probes);
  const tree::Node& read_kept(const std::string& path, bool is_string, const CallProbes& probes,
                              const std::set<std::string>& calls);
  const tree::Node& or_field(const tree::Node& argument, const tree::Node& field);
  void add_keepers(std::string_view name, const Keeping& keeping, std::vector<tree::Clause>& to);
  const tree::Node& keeper(const Keeping& keeping, std::string_view name, const std::string& call);

  // In call_notes.cpp.
  Notes make_notes();
  void add_note_takers(std::vector<tree::Clause>& to);
  const tree::Node& note_registers(bool tells_narrow_calls);
  const tree::Node& note_result();
  struct MemoryNote;
  std::vector<MemoryNote> memory_notes(const std::string& call) const;
  const tree::Node& note_memory(const MemoryNote& note);

  CallNodes nodes_;
  // By name, and by whether it must last until the return.
  std::map<std::pair<std::string, tree::Scope>, Keeping> kept_;
  std::optional<Notes> notes_;
  std::map<const tree::Node*, const tree::Node*> tests_;
};

}  // namespace dtq
