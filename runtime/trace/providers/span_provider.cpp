#include "runtime/trace/providers/span_provider.h"

#include <array>
#include <utility>

namespace dtq {
namespace {

constexpr std::array probe_names = {"entry", "return", "begin", "end", "instant", "counter"};

constexpr const char* duration_field = "args[0]->duration";
constexpr const char* serial_field = "args[0]->serial";
constexpr const char* id_field = "args[0]->id";
constexpr const char* process_field = "args[0]->process";
constexpr const char* thread_field = "args[0]->thread";

}  // namespace

Signature SpanProvider::signature() {
  return {.fields = {{duration_field},
                     {serial_field},
                     {id_field, FieldType::string},
                     {process_field, FieldType::string},
                     {thread_field, FieldType::string}},
          .argument_types = {"spaninfo_t *"}};
}

ProbeId SpanProvider::offer(Catalogue& catalogue, std::string category, std::string name,
                            Event event, const Signature* signature) {
  return catalogue.add({.name = {"span", std::move(category), std::move(name),
                                 probe_names[static_cast<std::size_t>(event)]},
                        .signature = signature});
}

SpanProvider::SpanProvider(ProbeFilter& filter)
    : filter_(&filter),
      raw_(filter.plan().argument_column(0)),
      duration_(filter.plan().integer_column(duration_field)),
      serial_(filter.plan().integer_column(serial_field)),
      id_(filter.plan().string_column(id_field)),
      process_(filter.plan().string_column(process_field)),
      thread_(filter.plan().string_column(thread_field)) {}

bool SpanProvider::fire(ProbeId probe, Time time, const ThreadIdentity& thread, const Span& span,
                        Batch& batch) const {
  if (!filter_->occurs(probe)) {
    return false;
  }
  batch.append(probe, time, thread);
  batch.set_missing(raw_);  // args[0] has no address
  if (span.duration) {
    batch.set(duration_, static_cast<Word>(*span.duration));
  }
  batch.set(serial_, static_cast<Word>(span.serial));
  batch.set_string(id_, span.id);
  batch.set_string(process_, span.process);
  batch.set_string(thread_, span.thread);
  return true;
}

}  // namespace dtq
