// The JSON that Jaeger's query service gives and its pages download: `data` has the traces. Each
// has its `spans`, and after those the `processes` that they refer to. Times are in microseconds.
#include "runtime/trace/formats/jaeger/jaeger_format.h"

#include <functional>
#include <map>
#include <vector>

#include "runtime/trace/formats/documents/damage.h"
#include "runtime/trace/formats/spans/json_spans.h"

namespace dtq {
namespace {

using documents::JsonCursor;

struct JaegerSpan {
  spans::Span span;
  std::string process_id = {};
  // In place of that.
  std::optional<spans::Process> process = {};
};

// An integer too large for JavaScript is in quotes.
void read_tags(JsonCursor& json, spans::Attributes& attributes) {
  json.elements([&] {
    struct {
      std::string key;
      records::Value::Kind kind = records::Value::Kind::none;
      std::string text;
    } tag;
    std::string type;
    json.members([&](std::string_view key) {
      if (key == "key") {
        tag.key = json.text();
      } else if (key == "type") {
        type = json.text();
      } else if (key == "value") {
        const records::Value value = json.scalar();
        tag.kind = value.kind;
        tag.text = value.text;
      }
    });
    const bool is_bare = type == "int64" || type == "float64" || type == "bool";
    attributes.add(tag.key, {is_bare ? records::Value::Kind::bare : tag.kind, tag.text});
  });
}

spans::Process read_process(JsonCursor& json) {
  spans::Process process;
  json.members([&](std::string_view key) {
    if (key == "serviceName") {
      process.service = json.text();
    } else if (key == "tags") {
      read_tags(json, process.attributes);
    }
  });
  return process;
}

struct Reference {
  std::string type;
  std::string trace;
  std::string span;
};

Reference read_reference(JsonCursor& json) {
  Reference reference;
  json.members([&](std::string_view key) {
    if (key == "refType") {
      reference.type = json.text();
    } else if (key == "traceID") {
      reference.trace = json.text();
    } else if (key == "spanID") {
      reference.span = json.text();
    }
  });
  return reference;
}

// As in Jaeger: the first span of its own trace that it is a child of, or else that it follows
// from.
void choose_parent(spans::Span& span, const std::vector<Reference>& references) {
  for (const std::string_view type : {"CHILD_OF", "FOLLOWS_FROM"}) {
    for (const Reference& reference : references) {
      const bool has_parent = span.parent.find_first_not_of('0') != std::string::npos;
      if (!has_parent && reference.type == type &&
          (reference.trace.empty() || reference.trace == span.trace)) {
        span.parent = reference.span;
      }
    }
  }
}

// `read_other` is given the keys that a span does not have.
JaegerSpan read_span(JsonCursor& json,
                     const std::function<void(std::string_view)>& read_other = nullptr) {
  JaegerSpan whole = {{json.offset()}};
  spans::Span& span = whole.span;
  std::vector<Reference> references;
  json.members([&](std::string_view key) {
    if (key == "traceID") {
      span.trace = json.text();
    } else if (key == "spanID") {
      span.id = json.text();
    } else if (key == "parentSpanID") {
      span.parent = json.text();
    } else if (key == "references") {
      json.elements([&] { references.push_back(read_reference(json)); });
    } else if (key == "operationName") {
      span.name = json.text();
    } else if (key == "startTime") {
      span.start = spans::read_time(json, spans::in_microseconds);
    } else if (key == "duration") {
      span.duration = spans::read_time(json, spans::in_microseconds);
    } else if (key == "tags") {
      read_tags(json, span.attributes);
    } else if (key == "logs") {
      span.notes = spans::count_elements(json);
    } else if (key == "processID") {
      whole.process_id = json.text();
    } else if (key == "process" && json.peek() == '{') {
      whole.process = read_process(json);
    } else if (read_other) {
      read_other(key);
    }
  });
  choose_parent(span, references);
  span.has_failed = span.attributes.find("error") == "true" ||
                    span.attributes.find("otel.status_code") == "ERROR";
  return whole;
}

void read_trace(JsonCursor& json, spans::SpanSink& sink, bool may_be_answer) {
  std::vector<JaegerSpan> all;
  std::map<std::string, spans::Process, std::less<>> processes;
  // The object may itself be a span, as Jaeger stores them.
  bool is_trace = false;
  JaegerSpan own = read_span(json, [&](std::string_view key) {
    is_trace |= key == "data" || key == "spans";
    if (key == "data" && may_be_answer) {
      json.one_or_more([&] { read_trace(json, sink, false); });
    } else if (key == "spans") {
      json.elements([&] { all.push_back(read_span(json)); });
    } else if (key == "processes") {
      json.members([&](std::string_view id) { processes.emplace(id, read_process(json)); });
    }
  });
  if (!own.span.id.empty()) {
    all.push_back(std::move(own));
  } else if (may_be_answer && !is_trace) {
    throw documents::Damage("an object without `data` or `spans`");
  }
  for (const auto& [span, process_id, process] : all) {
    sink.add(span, process ? *process : processes[process_id]);
  }
}

void read_object(JsonCursor& json, spans::SpanSink& sink) {
  read_trace(json, sink, true);
}

bool recognises(std::string_view head, bool /*is_whole*/) {
  return documents::has_member(head, "data.spans.spanID") ||
         (documents::has_member(head, "spanID") && documents::has_member(head, "operationName") &&
          documents::has_member(head, "process.serviceName")) ||
         (documents::has_member(head, "spans.spanID") &&
          documents::has_member(head, "spans.operationName"));
}

std::unique_ptr<Reader> open(Input input, const SourceContext& context) {
  return spans::open_spans(std::move(input), context, "Jaeger trace",
                           spans::each_json_object(read_object));
}

}  // namespace

Format jaeger_format() {
  return {"Jaeger", recognises, open};
}

}  // namespace dtq
