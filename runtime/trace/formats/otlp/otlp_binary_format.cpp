// OTLP's TracesData, of opentelemetry/proto/trace/v1/trace.proto. Such messages can be joined into
// one. The Collector's file exporter puts four bytes of length, big-endian, before each.
#include "runtime/trace/formats/otlp/otlp_binary_format.h"

#include <fmt/format.h>

#include "runtime/trace/formats/documents/protobuf.h"
#include "runtime/trace/formats/otlp/otlp_span.h"
#include "runtime/trace/formats/spans/span_reader.h"

namespace dtq {
namespace otlp {
namespace {

using documents::ProtoField;
using documents::visit_fields;
using records::Value;
using spans::Attributes;

constexpr std::size_t length_size = 4;
constexpr std::uint32_t resource_spans_tag = 1;
// Of a resource or a scope, within its group; and of the scopes or the spans in that.
constexpr std::uint32_t owner_tag = 1;
constexpr std::uint32_t list_tag = 2;

enum SpanTag : std::uint8_t {
  trace_id_tag = 1,
  span_id_tag = 2,
  parent_span_id_tag = 4,
  name_tag = 5,
  kind_tag = 6,
  start_time_tag = 7,
  end_time_tag = 8,
  attributes_tag = 9,
  events_tag = 11,
  status_tag = 15,
};

enum ValueTag : std::uint8_t {
  string_value = 1,
  bool_value,
  int_value,
  double_value,
  array_value,
  kvlist_value,
  bytes_value,
};

void read_value(std::string_view message, const std::string& key, Attributes& into, int depth);

void read_key_value(std::string_view message, const std::string& prefix, Attributes& into,
                    int depth = 0) {
  std::string_view key;
  std::string_view value;
  visit_fields(message, [&](const ProtoField& field) {
    key = field.tag == 1 ? field.bytes : key;
    value = field.tag == 2 ? field.bytes : value;
  });
  read_value(value, prefix + std::string(key), into, depth);
}

void read_list(const ProtoField& list, const std::string& key, Attributes& into, int depth) {
  if (depth > max_value_depth) {
    throw documents::Damage("a value that is nested too deep");
  }
  std::size_t index = 0;
  visit_fields(list.bytes, [&](const ProtoField& item) {
    if (list.tag == array_value) {
      read_value(item.bytes, fmt::format("{}[{}]", key, index++), into, depth + 1);
    } else {
      read_key_value(item.bytes, key + '.', into, depth + 1);
    }
  });
}

void read_value(std::string_view message, const std::string& key, Attributes& into, int depth) {
  visit_fields(message, [&](const ProtoField& field) {
    const auto word = static_cast<Word>(field.number);
    if (field.tag == string_value) {
      into.add_text(key, field.bytes);
    } else if (field.tag == bytes_value) {
      into.add_text(key, hexadecimal(field.bytes));
    } else if (field.tag == bool_value) {
      into.add(key, {Value::Kind::bare, word != 0 ? "true" : "false"});
    } else if (field.tag == int_value) {
      into.add(key, {Value::Kind::bare, fmt::to_string(word)});
    } else if (field.tag == double_value) {
      into.add(key, {Value::Kind::bare, fmt::to_string(real_of(word))});
    } else if (field.tag == array_value || field.tag == kvlist_value) {
      read_list(field, key, into, depth);
    }
  });
}

void read_status(std::string_view message, OtlpSpan& span) {
  visit_fields(message, [&](const ProtoField& field) {
    span.status_message = field.tag == 2 ? field.bytes : span.status_message;
    span.status = field.tag == 3 ? field.number : span.status;
  });
}

OtlpSpan read_span(std::string_view message) {
  OtlpSpan span;
  visit_fields(message, [&](const ProtoField& field) {
    if (field.tag == trace_id_tag) {
      span.trace = hexadecimal(field.bytes);
    } else if (field.tag == span_id_tag) {
      span.id = hexadecimal(field.bytes);
    } else if (field.tag == parent_span_id_tag) {
      span.parent = hexadecimal(field.bytes);
    } else if (field.tag == name_tag) {
      span.name = field.bytes;
    } else if (field.tag == kind_tag) {
      span.kind = field.number;
    } else if (field.tag == start_time_tag) {
      span.start_time = static_cast<Word>(field.number);
    } else if (field.tag == end_time_tag) {
      span.end_time = static_cast<Word>(field.number);
    } else if (field.tag == attributes_tag) {
      read_key_value(field.bytes, "", span.attributes);
    } else if (field.tag == events_tag) {
      ++span.notes;
    } else if (field.tag == status_tag) {
      read_status(field.bytes, span);
    }
  });
  span.finish();
  return span;
}

// Calls `visit(bytes)` for each field with the tag.
template <typename Visit>
void visit_tag(std::string_view message, std::uint32_t tag, Visit visit) {
  visit_fields(message, [&](const ProtoField& field) {
    if (field.tag == tag) {
      visit(field.bytes);
    }
  });
}

void read_scope(std::string_view message, Attributes& into) {
  visit_fields(message, [&](const ProtoField& field) {
    if (field.tag == 1 || field.tag == 2) {
      into.add_unless_empty(field.tag == 1 ? scope_name_key : scope_version_key, field.bytes);
    } else if (field.tag == 3) {
      read_key_value(field.bytes, "", into);
    }
  });
}

void read_resource_spans(std::string_view group, std::uint64_t offset, spans::SpanSink& sink) {
  Attributes of_resource;
  visit_tag(group, owner_tag, [&](std::string_view resource) {
    visit_tag(resource, 1, [&](std::string_view pair) { read_key_value(pair, "", of_resource); });
  });
  visit_tag(group, list_tag, [&](std::string_view scope_spans) {
    spans::Process process = process_with(of_resource);
    visit_tag(scope_spans, owner_tag,
              [&](std::string_view scope) { read_scope(scope, process.attributes); });
    visit_tag(scope_spans, list_tag, [&](std::string_view message) {
      OtlpSpan span = read_span(message);
      span.offset = offset + (message.data() - group.data());
      sink.add(span, process);
    });
  });
}

// No field begins with a byte below 8, and a message of under 128 MiB has one for its length.
bool begins_with_length(std::string_view bytes) {
  return bytes.size() >= length_size && static_cast<std::uint8_t>(bytes[0]) < 8;
}

// Damage within a group costs the rest of that group, and between groups the rest of the file.
void read_all(Input& input, spans::SpanSink& sink, TraceReport& report) {
  for (bool has_more = true; has_more;) {
    while (input.fill(length_size) && begins_with_length(input.window())) {
      input.consume(length_size);
    }
    const std::uint64_t offset = input.offset();
    try {
      has_more = false;
      const std::optional<ProtoField> field = documents::read_field(input);
      has_more = field.has_value();
      if (field && field->tag != resource_spans_tag) {
        throw documents::Damage(documents::broken_message);
      }
      if (field) {
        read_resource_spans(field->bytes, input.offset() - field->bytes.size(), sink);
      }
    } catch (const documents::Damage& damage) {
      documents::report_damage(damage, input, offset, report);
    }
  }
}

// The first field with the tag, as far as the head has it. No field before it may have a later tag
// than `last_tag`.
std::optional<ProtoField> first_in_head(std::string_view message, std::uint32_t tag,
                                        std::uint32_t last_tag) {
  bool is_cut = false;
  std::optional<ProtoField> field = documents::take_from_head(message, is_cut);
  while (field && field->tag != tag && field->tag <= last_tag) {
    field = documents::take_from_head(message, is_cut);
  }
  return field && field->tag == tag ? field : std::nullopt;
}

// Logs and metrics are grouped in the same way, so it takes a span's two ids and its start to tell.
bool recognises(std::string_view head, bool /*is_whole*/) {
  constexpr std::uint32_t last_group_tag = 3;
  constexpr std::uint32_t last_span_tag = 16;
  constexpr std::size_t trace_id_size = 16;
  constexpr std::size_t span_id_size = 8;
  head.remove_prefix(begins_with_length(head) ? length_size : 0);
  std::string_view span = first_in_head(head, resource_spans_tag, 0).value_or(ProtoField()).bytes;
  for (int level = 0; level < 2; ++level) {
    span = first_in_head(span, list_tag, last_group_tag).value_or(ProtoField()).bytes;
  }
  const auto field = [&](SpanTag tag) {
    return first_in_head(span, tag, last_span_tag).value_or(ProtoField());
  };
  return field(trace_id_tag).bytes.size() == trace_id_size &&
         field(span_id_tag).bytes.size() == span_id_size &&
         field(start_time_tag).type == protozero::pbf_wire_type::fixed64;
}

std::unique_ptr<Reader> open(Input input, const SourceContext& context) {
  return spans::open_spans(std::move(input), context, "OTLP trace", read_all);
}

}  // namespace
}  // namespace otlp

Format otlp_binary_format() {
  return {"OTLP", otlp::recognises, otlp::open};
}

}  // namespace dtq
