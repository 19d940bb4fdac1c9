// Version 2 of Zipkin's JSON: a list of spans, or a list of such lists. Times are in microseconds.
#include "runtime/trace/formats/zipkin/zipkin_format.h"

#include "runtime/base/spelling.h"
#include "runtime/trace/formats/spans/json_spans.h"

namespace dtq {
namespace {

using documents::JsonCursor;

// Gives the name of its service. The rest are attributes, as in Zipkin's own "localEndpoint.ipv4".
std::string read_endpoint(JsonCursor& json, std::string_view prefix,
                          spans::Attributes& attributes) {
  const std::size_t before = attributes.size();
  std::string service;
  json.members([&](std::string_view key) {
    const records::Value value = json.scalar();
    if (key == "serviceName") {
      service = value.text;
    }
    attributes.add(key, value);
  });
  attributes.prefix_keys(before, prefix);
  return service;
}

// A tag called `error` marks a failure, whatever it says. A span without a duration is not over.
void read_span(JsonCursor& json, spans::SpanSink& sink) {
  spans::Span span = {json.offset()};
  spans::Process process;
  json.members([&](std::string_view key) {
    if (key == "traceId") {
      span.trace = json.text();
    } else if (key == "id") {
      span.id = json.text();
    } else if (key == "parentId") {
      span.parent = json.text();
    } else if (key == "name") {
      span.name = json.text();
    } else if (key == "kind") {
      span.attributes.add_unless_empty(spans::kind_key, lower_case(json.text()));
    } else if (key == "timestamp") {
      span.start = spans::read_time(json, spans::in_microseconds);
    } else if (key == "duration") {
      span.duration = spans::read_time(json, spans::in_microseconds);
    } else if (key == "localEndpoint") {
      process.service = read_endpoint(json, "localEndpoint.", span.attributes);
    } else if (key == "remoteEndpoint") {
      read_endpoint(json, "remoteEndpoint.", span.attributes);
    } else if (key == "annotations") {
      span.notes = spans::count_elements(json);
    } else if (key == "tags") {
      json.members([&](std::string_view tag) { span.attributes.add(tag, json.scalar()); });
    }
  });
  span.has_failed = span.attributes.find("error").has_value();
  sink.add(span, process);
}

// The records of many logs have a traceId and an id too.
bool recognises(std::string_view head, bool /*is_whole*/) {
  return (documents::has_member(head, "localEndpoint") ||
          documents::has_member(head, "remoteEndpoint")) &&
         documents::has_member(head, "traceId") && documents::has_member(head, "id");
}

std::unique_ptr<Reader> open(Input input, const SourceContext& context) {
  return spans::open_spans(std::move(input), context, "Zipkin trace",
                           spans::each_json_object(read_span));
}

}  // namespace

Format zipkin_format() {
  return {"Zipkin", recognises, open};
}

}  // namespace dtq
