// A span of a distributed trace, as OpenTelemetry, Jaeger and Zipkin all have it. What is not here
// is an attribute, under the name that OpenTelemetry gives it when it exports to those other two.
#pragma once

#include <boost/container/small_vector.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/word.h"
#include "runtime/trace/formats/records/value.h"

namespace dtq::spans {

inline constexpr std::string_view kind_key = "span.kind";

struct Attribute {
  std::string_view key;
  records::Value value;
};

// Those of most spans need no memory but its own.
class Attributes {
 public:
  // With this, its room is not first filled with zeros.
  Attributes() {}  // NOLINT(modernize-use-equals-default)

  // Nothing is added for a value that is none.
  void add(std::string_view key, const records::Value& value) {
    if (value) {
      all_.push_back({keep(key), keep(value.text), value.kind});
    }
  }
  // Of all but the first `count`.
  void prefix_keys(std::size_t count, std::string_view prefix) {
    for (; count < all_.size(); ++count) {
      const Piece key = all_[count].key;
      all_[count].key = {keep(prefix).start, prefix.size() + key.size};
      bytes_.resize(bytes_.size() + key.size, boost::container::default_init);
      text_of(key).copy(bytes_.data() + bytes_.size() - key.size, key.size);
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
    for (const Entry& entry : all_) {
      if (text_of(entry.key) == key) {
        return text_of(entry.text);
      }
    }
    return std::nullopt;
  }
  std::size_t size() const { return all_.size(); }
  // It lasts until the next is added.
  Attribute operator[](std::size_t index) const {
    return {text_of(all_[index].key), {all_[index].kind, text_of(all_[index].text)}};
  }

 private:
  // Of `bytes_`.
  struct Piece {
    std::size_t start;
    std::size_t size;
  };

  struct Entry {
    Piece key;
    Piece text;
    records::Value::Kind kind;
  };

  Piece keep(std::string_view text) {
    bytes_.resize(bytes_.size() + text.size(), boost::container::default_init);
    text.copy(bytes_.data() + bytes_.size() - text.size(), text.size());
    return {bytes_.size() - text.size(), text.size()};
  }
  std::string_view text_of(Piece piece) const { return {bytes_.data() + piece.start, piece.size}; }

  boost::container::small_vector<Entry, 6> all_;
  boost::container::small_vector<char, 256> bytes_;
};

// What many spans share. A span's own attributes come before these.
struct Process {
  std::string service = {};
  Attributes attributes = Attributes();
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
  Attributes attributes = Attributes();
};

class SpanSink {
 public:
  virtual ~SpanSink() = default;
  virtual void add(const Span& span, const Process& process) = 0;
  // For a member of the file that holds other data than spans.
  virtual void pass_over(std::string_view member) = 0;
};

}  // namespace dtq::spans
