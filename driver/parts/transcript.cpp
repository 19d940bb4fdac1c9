#include "driver/parts/transcript.h"

namespace dtq::parts {

// The header, and a table's description, hold until another of their kind.
bool JoinedOutput::is_repeated(std::string_view json_line) {
  if (!json_line.starts_with(R"({"type":"header")") &&
      !json_line.starts_with(R"({"type":"table")")) {
    return false;
  }
  const std::string subject(json_line.substr(0, json_line.find(R"(,"columns":)")));
  return std::exchange(descriptions_[subject], json_line) == json_line;
}

void JoinedOutput::add_text(std::string_view text) {
  if (format_ == ResultFormat::csv) {
    csv_.add(text);
    return;
  }
  while (format_ == ResultFormat::json && text.find('\n') != std::string_view::npos) {
    const std::string_view line = text.substr(0, text.find('\n') + 1);
    text.remove_prefix(line.size());
    output_.text() += is_repeated(line) ? "" : line;
  }
  output_.text() += text;
  output_.flush();
}

void JoinedOutput::add(const Transcript& transcript) {
  add_text(transcript.output);
  for (const auto& [severity, text] : transcript.messages) {
    tell(severity, text);
  }
}

void JoinedOutput::add_run(const std::function<void(OutputFile&)>& write) {
  if (format_ == ResultFormat::text) {
    write(output_);
    return;
  }
  std::string whole;
  OutputFile relay([&](std::string_view text) { whole += text; });
  write(relay);
  add_text(whole);
}

void JoinedOutput::finish() {
  csv_.write(output_);
}

void JoinedOutput::tell(Severity severity, std::string_view text) {
  if (severity != Severity::diagnostic || diagnostics_.emplace(text).second) {
    messenger_(severity, text);
  }
}

}  // namespace dtq::parts
