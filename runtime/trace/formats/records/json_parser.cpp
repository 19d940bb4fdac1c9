#include "runtime/trace/formats/records/json_parser.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/base/input/input.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/unicode.h"
#include "runtime/trace/formats/records/value.h"

// simdjson's On Demand interface finds the tokens, and leaves their text alone.
//
// The records of a trace mostly have the same keys in the same order. So each key remembers the one
// that followed it, and finding a field takes one comparison.
namespace dtq::records {
namespace {

// Of an escape such as \u00e9.
constexpr std::size_t unicode_length = 6;

namespace json = simdjson::ondemand;

static_assert(Input::padding >= simdjson::SIMDJSON_PADDING);

// A place in the records: a key of an object, or a position in an array.
struct Node {
  // As it is written, with the closing quote.
  std::string key = {};
  FieldId field = 0;
  std::size_t depth = 0;
  // The first bytes of `key`, and ones in their place.
  Wide key_word = 0;
  Wide key_mask = 0;
  Node* first = nullptr;
  Node* next = nullptr;
  std::unordered_map<std::string_view, Node*> members = {};
  std::unordered_map<std::size_t, Node*> elements = {};
};

std::string_view through_closing_quote(const char* start) {
  const char* end = start;
  while (*end != '"') {
    end += *end == '\\' ? 2 : 1;
  }
  return {start, end + 1};
}

// No escape stands for a letter of a name, so each is as good as a space.
std::string without_escapes(std::string_view key) {
  std::string plain;
  while (!key.empty()) {
    const bool is_micro = key.starts_with("\\u00b5") || key.starts_with("\\u03bc");
    const std::size_t length = key[0] != '\\' ? 1 : (key.starts_with("\\u") ? unicode_length : 2);
    plain += length == 1 ? key[0] : (is_micro ? 'u' : ' ');
    key.remove_prefix(std::min(length, key.size()));
  }
  return plain;
}

// 'h' if the text begins with the escape of a high surrogate, 'l' for a low one, and otherwise 0.
char surrogate_at(std::string_view text) {
  if (text.size() < unicode_length || (!text.starts_with("\\ud") && !text.starts_with("\\uD"))) {
    return 0;
  }
  if (contains("89abAB", text.substr(3, 1))) {
    return 'h';
  }
  return contains("cdefCDEF", text.substr(3, 1)) ? 'l' : 0;
}

// Programs that write JSON with printf let raw tabs and bytes of any encoding into its strings, and
// those that cut UTF-16 leave half a surrogate pair.
std::string with_valid_strings(std::string_view text) {
  std::string valid;
  bool is_in_string = false;
  while (!text.empty()) {
    if (const char half = surrogate_at(text); half != 0) {
      const bool is_pair = half == 'h' && surrogate_at(text.substr(unicode_length)) == 'l';
      valid += is_pair ? text.substr(0, 2 * unicode_length) : "\\ufffd";
      text.remove_prefix((is_pair ? 2 : 1) * unicode_length);
      continue;
    }
    const auto byte = static_cast<unsigned char>(text[0]);
    const std::size_t length = byte == '\\' ? 2 : character_length(text);
    is_in_string ^= byte == '"';
    if (is_in_string && (length == 0 || byte < ' ')) {
      valid += fmt::format("\\u{:04x}", byte);
    } else {
      valid += text.substr(0, std::max<std::size_t>(length, 1));
    }
    text.remove_prefix(std::clamp<std::size_t>(length, 1, text.size()));
  }
  return valid;
}

}  // namespace

class JsonParser::Walker {
 public:
  explicit Walker(FieldTable& table) : table_(table) {}

  bool parse(std::string_view text, JsonShapes& shapes) {
    simdjson::error_code error = walk_document(text);
    if (error == simdjson::SUCCESS && !has_bad_escape_) {
      shapes.learn(text, gaps_);
    } else if (error == simdjson::SUCCESS || error == simdjson::UTF8_ERROR ||
               error == simdjson::UNESCAPED_CHARS) [[unlikely]] {
      mended_ = with_valid_strings(text);
      const std::size_t size = mended_.size();
      mended_.resize(size + Input::padding);
      error = walk_document({mended_.data(), size});
      if (error == simdjson::SUCCESS && !is_utf8(text)) {
        table_.note_other_encoding();
      }
    }
    return error == simdjson::SUCCESS;
  }

 private:
  simdjson::error_code walk_document(std::string_view text) {
    table_.begin_record();
    gaps_.clear();
    has_bad_escape_ = false;
    end_ = text.data() + text.size();
    has_escapes_ = text.find('\\') != std::string_view::npos;
    if (text.size() > parser_.capacity()) [[unlikely]] {
      SIMDJSON_TRY(parser_.allocate(2 * text.size()));
    }
    json::document document;
    SIMDJSON_TRY(parser_.iterate(text, text.size() + Input::padding).get(document));
    json::object object;
    SIMDJSON_TRY(document.get_object().get(object));
    SIMDJSON_TRY(walk_object(object, root_));
    const bool is_at_end = document.current_location().error() == simdjson::OUT_OF_BOUNDS;
    return is_at_end ? simdjson::SUCCESS : simdjson::TRAILING_CONTENT;
  }

  [[gnu::always_inline]] simdjson::error_code walk_object(json::object& object, Node& parent) {
    Node** expected = &parent.first;
    for (auto result : object) {
      SIMDJSON_TRY(result.error());
      json::field& member = result.value_unsafe();
      const char* key = member.key().raw();
      Node* node = *expected;
      if (node == nullptr || !is_at(key, *node)) [[unlikely]] {
        node = find_member(parent, through_closing_quote(key));
        if (node == nullptr) {
          pass_over(member.value());
          continue;
        }
        *expected = node;
      }
      expected = &node->next;
      if (table_.is_wanted(node->field)) {
        SIMDJSON_TRY(walk_value(member.value(), *node));
      } else {
        pass_over(member.value());
      }
    }
    return simdjson::SUCCESS;
  }

  simdjson::error_code walk_array(json::array& array, Node& parent) {
    std::size_t index = 0;
    for (auto result : array) {
      SIMDJSON_TRY(result.error());
      Node* node = find_element(parent, index++);
      if (node != nullptr && table_.is_wanted(node->field)) {
        SIMDJSON_TRY(walk_value(result.value_unsafe(), *node));
      } else {
        pass_over(result.value_unsafe());
      }
    }
    return simdjson::SUCCESS;
  }

  void pass_over(json::value& value) {
    gaps_.push_back({value.raw_json_token().data(), JsonShapes::unwanted});
  }

  [[gnu::noinline]] simdjson::error_code walk_container(json::value value, Node& node) {
    if (node.depth >= FieldTable::max_depth) {
      table_.note_omission();
      return simdjson::SUCCESS;
    }
    if (value.raw_json_token()[0] == '[') {
      json::array array;
      SIMDJSON_TRY(value.get_array().get(array));
      return walk_array(array, node);
    }
    json::object object;
    SIMDJSON_TRY(value.get_object().get(object));
    return walk_object(object, node);
  }

  [[gnu::always_inline]] simdjson::error_code walk_value(json::value& value, Node& node) {
    std::string_view token = value.raw_json_token();
    // Where brackets do not balance, simdjson goes on to a token past the end, of any length.
    if (token.data() >= end_) [[unlikely]] {
      return simdjson::INCOMPLETE_ARRAY_OR_OBJECT;
    }
    take_suffix_while(token, is_space);
    switch (token.empty() ? ',' : token[0]) {
      case '{':
      case '[':
        return walk_container(value, node);
      case '"':
        gaps_.push_back({token.data(), node.field});
        table_.set(node.field, {Value::Kind::quoted, text_of(value, token)});
        return simdjson::SUCCESS;
      case ',':
      case ':':
      case '}':
      case ']':
        return simdjson::TAPE_ERROR;
      default:
        gaps_.push_back({token.data(), node.field});
        if (token != "null") {
          table_.set(node.field, {Value::Kind::bare, token});
        }
        return simdjson::SUCCESS;
    }
  }

  // A string with an escape that is none, as in an unescaped Windows path, is kept as written.
  [[gnu::always_inline]] std::string_view text_of(json::value& value, std::string_view token) {
    const std::string_view written = token.substr(1, token.size() - 2);
    std::string_view unescaped;
    const bool has_escape = has_escapes_ && written.find('\\') != std::string_view::npos;
    if (has_escape && value.get_string().get(unescaped) == simdjson::SUCCESS) {
      return unescaped;
    }
    has_bad_escape_ |= has_escape;
    return written;
  }

  // A short key is compared as one word, for which the padding leaves room.
  bool is_at(const char* text, const Node& node) const {
    if (node.key.size() > sizeof(Wide)) [[unlikely]] {
      return std::string_view(text, end_).starts_with(node.key);
    }
    Wide word = 0;
    std::memcpy(&word, text, sizeof word);
    return (word & node.key_mask) == node.key_word;
  }

  [[gnu::noinline]] Node* find_member(Node& parent, std::string_view key) {
    if (const auto found = parent.members.find(key); found != parent.members.end()) {
      return found->second;
    }
    const std::optional<FieldId> field =
        table_.add_member(&parent == &root_ ? std::nullopt : std::optional(parent.field), key,
                          path_of_key(without_escapes(key)));
    if (!field) {
      return nullptr;
    }
    Node& node = nodes_.emplace_back(Node{std::string(key), *field, parent.depth + 1});
    std::memcpy(&node.key_word, key.data(), std::min(key.size(), sizeof(Wide)));
    std::memset(&node.key_mask, 0xff, std::min(key.size(), sizeof(Wide)));
    parent.members.emplace(node.key, &node);
    return &node;
  }

  Node* find_element(Node& parent, std::size_t index) {
    if (const auto found = parent.elements.find(index); found != parent.elements.end()) {
      return found->second;
    }
    const std::optional<FieldId> field = table_.add(
        fmt::format("{}[{}]", table_.path(parent.field), index), index >= FieldTable::max_elements);
    if (!field) {
      return nullptr;
    }
    return parent.elements[index] = &nodes_.emplace_back(Node{{}, *field, parent.depth + 1});
  }

  FieldTable& table_;
  json::parser parser_;
  Node root_;
  std::deque<Node> nodes_;
  std::vector<JsonShapes::Gap> gaps_;
  const char* end_ = nullptr;
  bool has_escapes_ = false;
  bool has_bad_escape_ = false;
  std::string mended_;
};

JsonParser::JsonParser(FieldTable& table)
    : table_(&table), walker_(std::make_unique<Walker>(table)), shapes_(table.version()) {}

JsonParser::~JsonParser() = default;

std::size_t JsonParser::match(std::string_view text) {
  if (shapes_.version() != table_->version()) [[unlikely]] {
    shapes_ = JsonShapes(table_->version());
  }
  return shapes_.match(text, *table_);
}

bool JsonParser::parse(std::string_view text) {
  const std::size_t length = match(text);
  return (length > 0 && length == text.size()) || walker_->parse(text, shapes_);
}

}  // namespace dtq::records
