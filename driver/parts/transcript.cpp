#include "driver/parts/transcript.h"

namespace dtq::parts {

std::string_view JoinedOutput::without_repeated_header(std::string_view output) {
  if (output.empty() || (format_ != ResultFormat::json && format_ != ResultFormat::csv)) {
    return output;
  }
  const std::string_view header = output.substr(0, output.find('\n') + 1);
  const bool is_repeated = header == header_;
  header_ = header;
  return output.substr(is_repeated ? header.size() : 0);
}

void JoinedOutput::add(const Transcript& transcript) {
  output_.text() += without_repeated_header(transcript.output);
  output_.flush();
  for (const auto& [severity, text] : transcript.messages) {
    tell(severity, text);
  }
}

void JoinedOutput::add_run(const std::function<void(OutputFile&)>& write) {
  if (format_ == ResultFormat::text) {
    write(output_);
    return;
  }
  bool is_first = true;
  OutputFile relay([&](std::string_view text) {
    output_.text() += std::exchange(is_first, false) ? without_repeated_header(text) : text;
    output_.flush();
  });
  write(relay);
}

void JoinedOutput::tell(Severity severity, std::string_view text) {
  if (severity != Severity::diagnostic || diagnostics_.emplace(text).second) {
    messenger_(severity, text);
  }
}

}  // namespace dtq::parts
