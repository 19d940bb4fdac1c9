#include "runtime/trace/model/span_step.h"

#include <tuple>
#include <utility>

#include "runtime/base/look_up.h"

namespace dtq {

Signature span_signature() {
  return {.fields = {{"args[0]->duration"},
                     {"args[0]->serial"},
                     {"args[0]->id", FieldType::string},
                     {"args[0]->process", FieldType::string},
                     {"args[0]->thread", FieldType::string}},
          .argument_types = {"spaninfo_t *"}};
}

std::array<ProbeName, 2> span_probes(const EventType& type) {
  using Role = EventType::Role;
  constexpr auto endings = std::to_array<std::pair<Role, std::array<const char*, 2>>>({
      {Role::slice, {"entry", "return"}},
      {Role::async_span, {"begin", "end"}},
      {Role::instant, {"instant", "instant"}},
      {Role::counter, {"counter", "counter"}},
  });
  std::array names = {type.name, type.name};
  std::tie(names[0].name, names[1].name) = std::tuple_cat(look_up(endings, type.role).value());
  return names;
}

}  // namespace dtq
