// OTLP's JSON. Its specification has ids in hexadecimal and enumerations as numbers. Programs that
// use protobuf's own mapping write base64 and names, and some of them keys with underscores.
#include "runtime/trace/formats/otlp/otlp_json_format.h"

#include <boost/beast/core/detail/base64.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/documents/damage.h"
#include "runtime/trace/formats/otlp/otlp_span.h"
#include "runtime/trace/formats/spans/json_spans.h"

namespace dtq {
namespace otlp {
namespace {

using documents::JsonCursor;
using records::Value;
using spans::Attributes;

// As JsonCursor::members(), but "span_id" comes as "spanId".
template <typename Visit>
void visit_members(JsonCursor& json, Visit visit) {
  json.members([&](std::string_view key) {
    std::string joined;
    if (contains(key, "_")) {
      for (joined = take_until(key, "_"); !key.empty(); joined += take_until(key, "_")) {
        joined += static_cast<char>(is_lower(key[0]) ? key[0] - 'a' + 'A' : key[0]);
        key.remove_prefix(1);
      }
      key = joined;
    }
    visit(key);
  });
}

std::string from_base64(std::string_view text) {
  namespace base64 = boost::beast::detail::base64;
  std::string bytes(text.size(), '\0');
  bytes.resize(base64::decode(bytes.data(), text.data(), text.size()).first);
  return bytes;
}

// In base64, an id of 8 or 16 bytes ends in `=`.
std::string read_id(JsonCursor& json) {
  const std::string_view text = json.text();
  return text.ends_with('=') ? hexadecimal(from_base64(text)) : std::string(text);
}

void read_key_values(JsonCursor& json, Attributes& into, int depth = 0);

// The key may come after the value, so what is added has only the rest of its key: "", "[0]", ".a".
void read_value(JsonCursor& json, Attributes& into, int depth);

void read_list(JsonCursor& json, bool has_keys, Attributes& into, int depth) {
  if (depth > max_value_depth) {
    throw documents::Damage("a value that is nested too deep");
  }
  json.members([&](std::string_view key) {
    if (key == "values" && has_keys) {
      const std::size_t before = into.size();
      read_key_values(json, into, depth + 1);
      into.prefix_keys(before, ".");
    } else if (std::size_t index = 0; key == "values") {
      json.elements([&] {
        const std::size_t before = into.size();
        read_value(json, into, depth + 1);
        into.prefix_keys(before, fmt::format("[{}]", index++));
      });
    }
  });
}

void read_value(JsonCursor& json, Attributes& into, int depth) {
  visit_members(json, [&](std::string_view key) {
    if (key == "stringValue") {
      into.add_text("", json.text());
    } else if (key == "intValue" || key == "doubleValue" || key == "boolValue") {
      into.add("", {Value::Kind::bare, json.text()});
    } else if (key == "bytesValue") {
      into.add_text("", hexadecimal(from_base64(json.text())));
    } else if (key == "arrayValue" || key == "kvlistValue") {
      read_list(json, key == "kvlistValue", into, depth);
    }
  });
}

void read_key_values(JsonCursor& json, Attributes& into, int depth) {
  std::string name;
  json.elements([&] {
    name.clear();
    const std::size_t before = into.size();
    json.members([&](std::string_view key) {
      if (key == "key") {
        name = json.text();
      } else if (key == "value") {
        read_value(json, into, depth);
      }
    });
    into.prefix_keys(before, name);
  });
}

void read_status(JsonCursor& json, OtlpSpan& span) {
  json.members([&](std::string_view key) {
    if (key == "code") {
      span.status = status_named(json.text());
    } else if (key == "message") {
      span.status_message = json.text();
    }
  });
}

OtlpSpan read_span(JsonCursor& json) {
  OtlpSpan span;
  span.offset = json.offset();
  visit_members(json, [&](std::string_view key) {
    if (key == "traceId") {
      span.trace = read_id(json);
    } else if (key == "spanId") {
      span.id = read_id(json);
    } else if (key == "parentSpanId") {
      span.parent = read_id(json);
    } else if (key == "name") {
      span.name = json.text();
    } else if (key == "kind") {
      span.kind = kind_named(json.text());
    } else if (key == "startTimeUnixNano") {
      span.start_time = spans::read_time(json, 0).value_or(0);
    } else if (key == "endTimeUnixNano") {
      span.end_time = spans::read_time(json, 0).value_or(0);
    } else if (key == "attributes") {
      read_key_values(json, span.attributes);
    } else if (key == "events") {
      span.notes = spans::count_elements(json);
    } else if (key == "status") {
      read_status(json, span);
    }
  });
  span.finish();
  return span;
}

// A resource or a scope.
Attributes read_owner(JsonCursor& json) {
  Attributes attributes;
  json.members([&](std::string_view key) {
    if (key == "attributes") {
      read_key_values(json, attributes);
    } else if (key == "name" || key == "version") {
      attributes.add_unless_empty(key == "name" ? scope_name_key : scope_version_key, json.text());
    }
  });
  return attributes;
}

// The spans of one resource. Each is passed on at once if its resource and its scope have come
// before it, as they usually do.
class Group {
 public:
  Group(JsonCursor& json, spans::SpanSink& sink) : json_(&json), sink_(&sink) {}

  void read() {
    visit_members(*json_, [&](std::string_view key) {
      if (key == "resource") {
        resource_ = read_owner(*json_);
      } else if (key == "scopeSpans" || key == "instrumentationLibrarySpans") {
        json_->elements([&] { read_scope_spans(); });
      }
    });
    for (const Scope& scope : waiting_) {
      pass_on(scope);
    }
  }

 private:
  struct Scope {
    std::optional<Attributes> attributes;
    std::vector<OtlpSpan> spans;
  };

  spans::Process process_of(const Scope& scope) const {
    spans::Process process = process_with(resource_.value_or(Attributes()));
    const Attributes of_scope = scope.attributes.value_or(Attributes());
    for (std::size_t i = 0; i < of_scope.size(); ++i) {
      process.attributes.add(of_scope[i].key, of_scope[i].value);
    }
    return process;
  }

  void pass_on(const Scope& scope) const {
    const spans::Process process = process_of(scope);
    for (const OtlpSpan& span : scope.spans) {
      sink_->add(span, process);
    }
  }

  void read_scope_spans() {
    Scope scope;
    visit_members(*json_, [&](std::string_view key) {
      if (key == "scope" || key == "instrumentationLibrary") {
        scope.attributes = read_owner(*json_);
      } else if (key == "spans" && resource_ && scope.attributes) {
        const spans::Process process = process_of(scope);
        json_->elements([&] { sink_->add(read_span(*json_), process); });
      } else if (key == "spans") {
        json_->elements([&] { scope.spans.push_back(read_span(*json_)); });
      }
    });
    if (!resource_) {
      waiting_.push_back(std::move(scope));
    } else if (!scope.spans.empty()) {
      pass_on(scope);
    }
  }

  JsonCursor* json_;
  spans::SpanSink* sink_;
  std::optional<Attributes> resource_;
  std::vector<Scope> waiting_;
};

// Tempo says `batches`, or puts all within `trace`. Jaeger's newer service puts it within `result`.
void read_groups(JsonCursor& json, spans::SpanSink& sink, bool is_outermost) {
  visit_members(json, [&](std::string_view key) {
    if (key == "resourceSpans" || key == "batches") {
      json.elements([&] { Group(json, sink).read(); });
    } else if (is_outermost && (key == "trace" || key == "result")) {
      read_groups(json, sink, false);
    } else if (key == "resourceLogs" || key == "resourceMetrics") {
      sink.pass_over(key);
    }
  });
}

void read_object(JsonCursor& json, spans::SpanSink& sink) {
  read_groups(json, sink, true);
}

bool recognises(std::string_view head, bool /*is_whole*/) {
  constexpr std::array paths = {"resourceSpans",       "resource_spans",
                                "trace.resourceSpans", "result.resourceSpans",
                                "batches.scopeSpans",  "batches.instrumentationLibrarySpans"};
  return std::ranges::any_of(paths,
                             [&](const char* path) { return documents::has_member(head, path); });
}

std::unique_ptr<Reader> open(Input input, const SourceContext& context) {
  return spans::open_spans(std::move(input), context, "OTLP trace",
                           spans::each_json_object(read_object));
}

}  // namespace
}  // namespace otlp

Format otlp_json_format() {
  return {"OTLP JSON", otlp::recognises, otlp::open};
}

}  // namespace dtq
