// A span of a distributed trace, as OpenTelemetry, Jaeger and Zipkin all have it. What is not here
// is an attribute, under the name that OpenTelemetry gives it when it exports to those other two.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/word.h"
#include "runtime/trace/formats/records/value.h"

namespace dtq::spans {

inline constexpr std::string_view kind_key = "span.kind";

struct Attribute {
  std::string key;
  records::Value::Kind kind;
  std::string text;
};

class Attributes {
 public:
  // Nothing is added for a value that is none.
  void add(std::string_view key, const records::Value& value) {
    if (value) {
      all_.reserve(usual_count);
      all_.push_back({std::string(key), value.kind, std::string(value.text)});
    }
  }
  // Of all but the first `count`.
  void prefix_keys(std::size_t count, std::string_view prefix) {
    for (Attribute& attribute : std::span(all_).subspan(count)) {
      attribute.key.insert(0, prefix);
    }
  }
  void add_text(std::string_view key, std::string_view text) {
    add(key, {records::Value::Kind::quoted, text});
  }
  // For what is left out where it is empty.
  void add_unless_empty(std::string_view key, std::string_view text) {
    if (!text.empty()) {
      add_text(key, text);
    }
  }

  std::optional<std::string_view> find(std::string_view key) const {
    for (const Attribute& attribute : all_) {
      if (attribute.key == key) {
        return attribute.text;
      }
    }
    return std::nullopt;
  }
  const std::vector<Attribute>& all() const { return all_; }

 private:
  static constexpr std::size_t usual_count = 8;

  std::vector<Attribute> all_;
};

// What many spans share. A span's own attributes come before these.
struct Process {
  std::string service = {};
  Attributes attributes = {};
};

struct Span {
  // Where it is in the file.
  std::uint64_t offset = 0;
  // In hexadecimal. A root has no parent, or one of zeros.
  std::string trace = {};
  std::string id = {};
  std::string parent = {};
  std::string name = {};
  // In nanoseconds, since 1970.
  std::optional<Word> start = {};
  // Nothing unless it has ended.
  std::optional<Word> duration = {};
  bool has_failed = false;
  // How many events, logs or annotations it has.
  std::uint64_t notes = 0;
  Attributes attributes = {};
};

class SpanSink {
 public:
  virtual ~SpanSink() = default;
  virtual void add(const Span& span, const Process& process) = 0;
  // For a member of the file that holds other data than spans.
  virtual void pass_over(std::string_view member) = 0;
};

}  // namespace dtq::spans
