#include "runtime/trace/model/span_step.h"

#include <string>
#include <tuple>
#include <utility>

#include "runtime/base/look_up.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq {

AttachedFlow AttachedFlow::of(const Part& part) {
  return {static_cast<SpanPhase>(part.bytes[0]), part.address, part.bytes.substr(1)};
}

void AttachedFlow::add_to(EventBlock& events) const {
  events.add_part({flow_part, static_cast<char>(phase) + std::string(id), key});
}

Signature span_signature() {
  return {.fields = {{"args[0]->duration"},
                     {"args[0]->serial"},
                     {"args[0]->id", FieldType::string},
                     {"args[0]->process", FieldType::string},
                     {"args[0]->thread", FieldType::string}},
          .argument_types = {"spaninfo_t *"}};
}

Signature flow_signature() {
  return {.fields = {{"args[0]->serial"},
                     {"args[0]->span"},
                     {"args[0]->id", FieldType::string},
                     {"args[0]->process", FieldType::string},
                     {"args[0]->thread", FieldType::string}},
          .argument_types = {"flowinfo_t *"}};
}

std::array<ProbeName, 2> span_probes(const EventType& type) {
  using Role = EventType::Role;
  constexpr auto endings = std::to_array<std::pair<Role, std::array<const char*, 2>>>({
      {Role::slice, {"entry", "return"}},
      {Role::async_span, {"begin", "end"}},
      {Role::instant, {"instant", "instant"}},
      {Role::counter, {"counter", "counter"}},
      {Role::flow, {"begin", "end"}},
  });
  std::array names = {type.name, type.name};
  std::tie(names[0].name, names[1].name) = std::tuple_cat(look_up(endings, type.role).value());
  return names;
}

}  // namespace dtq
