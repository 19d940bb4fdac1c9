#include "runtime/trace/formats/cpuprofile/cpuprofile_format.h"

#include "runtime/trace/formats/cpuprofile/cpu_profile.h"
#include "runtime/trace/formats/documents/damage.h"

namespace dtq {
namespace {

// The protocol's own answer has the profile within `profile`.
bool recognises(std::string_view head, bool /*is_whole*/) {
  return documents::has_member(head, "nodes.callFrame") ||
         documents::has_member(head, "profile.nodes.callFrame") ||
         (documents::has_member(head, "head.functionName") &&
          documents::has_member(head, "head.children"));
}

profiles::CallTree read_tree(Input& input, TraceReport& report) {
  documents::JsonCursor json(input);
  profiles::CpuProfile profile;
  try {
    profile.read(json);
    if (!profile.has_nodes()) {
      throw documents::Damage("a profile without `nodes`");
    }
    if (!json.is_at_end()) {
      throw documents::Damage("more follows the profile");
    }
  } catch (const documents::Damage& damage) {
    if (!profile.has_samples()) {
      documents::refuse(damage, input, json.offset(), "no sample comes before that");
    }
    documents::report_damage(damage, input, json.offset(), report);
  }
  return std::move(profile).finish(input.name(), report);
}

std::unique_ptr<Reader> open(Input input, const SourceContext& context) {
  return profiles::open_tree(std::move(input), context, "V8 CPU profile", read_tree);
}

}  // namespace

Format cpuprofile_format() {
  return {"cpuprofile", recognises, open};
}

}  // namespace dtq
