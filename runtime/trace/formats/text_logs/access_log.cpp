// The access log of Apache, nginx and the many servers that copy them:
//
//   [HOST:PORT] CLIENT IDENT USER [TIME] "REQUEST" STATUS BYTES ["REFERER" "AGENT"] [MORE]...
//
// What a client sends is logged with its quotes escaped, but a user's name keeps its spaces and
// brackets. So only the request's opening quote is sure to show where the time ends.
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "runtime/base/input/byte_vector.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/text_logs/text_formats.h"
#include "runtime/trace/formats/text_logs/text_records.h"

namespace dtq::text_logs {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

// Takes all before the quote that follows `] `. Apache writes an empty user as "".
std::string_view take_start(std::string_view& line) {
  const auto is_quote = [](ByteVector bytes) { return bytes == '"'; };
  for (const char* at = find_byte(line.begin(), line.end(), is_quote); at != line.end();
       at = find_byte(at + 1, line.end(), is_quote)) {
    if (std::string_view start(line.begin(), at); take_suffix(start, "] ")) {
      line = {at, line.end()};
      return start;
    }
  }
  return {};
}

[[gnu::always_inline]] inline std::string_view take_number(std::string_view& text) {
  if (!take(text, " ")) {
    return {};
  }
  const auto is_other = [](ByteVector bytes) { return bytes < '0' || bytes > '9'; };
  const std::string_view number(text.begin(), find_byte(text.begin(), text.end(), is_other));
  text.remove_prefix(number.size());
  return number;
}

std::size_t find_space(std::string_view text) {
  const auto is_gap = [](ByteVector bytes) { return bytes == ' '; };
  return find_byte(text.begin(), text.end(), is_gap) - text.begin();
}

// Behind a proxy, the client may be a list such as "10.0.0.1, 10.0.0.2".
std::string_view take_address(std::string_view& text) {
  std::size_t end = find_space(text);
  while (end > 0 && end < text.size() && text[end - 1] == ',') {
    end += 1 + find_space(text.substr(end + 1));
  }
  const std::string_view address = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return address;
}

class AccessLog final : public Syntax {
 public:
  using Syntax::Syntax;

  Outcome read(std::string_view line) override {
    table_.begin_record(line);
    if (!read_start(take_start(line))) {
      return Outcome::mismatch;
    }
    const std::optional<std::string_view> request = take_quoted(line);
    std::string_view status = take_number(line);
    // Traefik has a dash for a request that no server answered.
    const bool has_status = status.size() == 3;
    if (!has_status && !(status.empty() && take(line, "-"))) {
      return Outcome::mismatch;
    }
    // Apache's %b has a dash for no bytes.
    const std::string_view bytes = take(line, " -") ? "0" : take_number(line);
    if (!request || bytes.empty() || !(line.empty() || is_blank(line[0]))) {
      return Outcome::mismatch;
    }
    // nginx logs 000 and 009, which with their zeros would be text.
    while (status.size() > 1 && take(status, "0")) {
    }
    if (has_status) {
      set_cell(status_, status);
    }
    if (table_.is_wanted(bytes_)) {
      set_cell(bytes_, bytes);
    }
    if (table_.is_wanted(method_) || table_.is_wanted(path_) || table_.is_wanted(protocol_)) {
      read_request(*request);
    }
    if (table_.wants_from(referer_)) {
      read_rest(line);
    }
    return Outcome::record;
  }

 private:
  bool read_start(std::string_view text) {
    const std::size_t bracket = length_through_last(text, [](auto bytes) { return bytes == '['; });
    const std::string_view time = text.substr(bracket);
    text = text.substr(0, bracket);
    if (!take_suffix(text, " [") || time.empty() || !is_digit(time[0])) {
      return false;
    }
    set_text(time_, time);
    // Nearly all lines have one address and no user.
    if (std::string_view client = text;
        take_suffix(client, " - -") && !client.empty() && find_space(client) == client.size()) {
      if (table_.is_wanted(client_) || table_.is_wanted(user_)) {
        set_text(client_, client);
        set_text(user_, "-");
      }
      return true;
    }
    return read_names(text);
  }

  [[gnu::noinline]] bool read_names(std::string_view text) {
    std::string_view client = take_address(text);
    std::string_view ident = take_address(text);
    if (ident != "-" && text.starts_with("- ")) {
      set_text(host_, client);
      client = ident;
      ident = take_address(text);
    }
    // Some formats leave out the ident.
    text = text.empty() && ident == "-" ? ident : text;
    set_text(client_, client);
    set_text(user_, text);
    // With more words, it is another log that quotes this one.
    return !client.empty() && !text.empty() && (ident == "-" || !contains(text, " "));
  }

  // What a scanner sends need be no HTTP, and is then all path.
  void read_request(std::string_view request) {
    std::string_view path = request;
    std::string_view method = take_while(path, [](char c) { return is_upper(c) || c == '-'; });
    if (method.empty() || !take(path, " ")) {
      method = "";
      path = request;
    }
    const std::size_t space = method.empty() ? nowhere : path.rfind(' ');
    const bool has_protocol = space != nowhere && path.substr(space).starts_with(" HTTP/");
    set_text(method_, method);
    set_text(path_, has_protocol ? path.substr(0, space) : path);
    set_text(protocol_, has_protocol ? path.substr(space + 1) : "");
  }

  [[gnu::noinline]] void read_rest(std::string_view text) {
    std::string_view rest = text;
    const auto referer = take(rest, " ") ? take_quoted(rest) : std::nullopt;
    const auto agent = take(rest, " ") ? take_quoted(rest) : std::nullopt;
    if (referer && agent) {
      set_text(referer_, *referer);
      set_text(agent_, *agent);
      text = rest;
    }
    for (std::size_t count = 0; !(text = trimmed(text)).empty();) {
      std::string_view value = text;
      const std::string_view key = take_while(value, is_word_character);
      const bool has_key = !key.empty() && take(value, "=");
      text = has_key ? value : text;
      read_extra(has_key ? field_of_key(key) : numbered_field(count++), text);
    }
  }

  // A key that is the name of a usual field does not replace it.
  void read_extra(std::optional<FieldId> field, std::string_view& text) {
    const std::optional<std::string_view> quoted = take_quoted(text);
    const std::string_view value = quoted ? *quoted : take_address(text);
    if (field && *field > agent_) {
      set_cell(*field, value);
    }
  }

  std::optional<FieldId> numbered_field(std::size_t index) {
    if (index == extras_.size() && index < records::FieldTable::max_elements) {
      extras_.push_back(field_of_key(fmt::format("extra_{}", index + 1)));
    }
    return index < extras_.size() ? extras_[index] : std::nullopt;
  }

  FieldId time_ = field("time");
  FieldId host_ = field("host");
  FieldId client_ = field("client");
  FieldId user_ = field("user");
  FieldId method_ = field("method");
  FieldId path_ = field("path");
  FieldId protocol_ = field("protocol");
  FieldId status_ = field("status");
  FieldId bytes_ = field("bytes");
  // All later fields come from the rest of the line.
  FieldId referer_ = field("referer");
  FieldId agent_ = field("agent");
  std::vector<std::optional<FieldId>> extras_;
};

// The keys that a server adds at the end of a line have no roles unless the user says so. The types
// spare a search for fractions.
void fix_columns(ReadOptions& options, std::string_view /*head*/) {
  options.field_rules.insert(options.field_rules.begin(),
                             {{"status", FieldType::int64}, {"bytes", FieldType::int64}});
  for (std::size_t role = 0; role < role_count; ++role) {
    const bool is_time = static_cast<Role>(role) == Role::time;
    options.columns[role] = options.columns[role].value_or(is_time ? "time" : "");
  }
}

constexpr Kind access_log = {"access log",
                             {"access log", "request"},
                             "not a line of an access log",
                             make<AccessLog>,
                             fix_columns};

}  // namespace
}  // namespace dtq::text_logs

dtq::Format dtq::access_log_format() {
  return text_logs::format_of<text_logs::access_log>();
}
