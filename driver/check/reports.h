// The forms in which a verdict is written.
#pragma once

#include "driver/check/verdict.h"

namespace dtq::check {

// For a terminal or a job's log: each finding that did not pass, and a last line with the verdict.
std::string text_report(const Verdict& verdict);

// JUnit XML, with a test case for each finding.
std::string junit_report(const Verdict& verdict);

// For a job's summary or a comment on a change. All text from a trace or a script is set as code,
// where nothing becomes a link, a tag or a mention.
std::string markdown_report(const Verdict& verdict);

// An error for each finding that has failed, and a warning for each that was allowed.
std::string github_annotations(const Verdict& verdict);

// GitHub's runner obeys commands in a step's output: a line that begins with "::", and "##[" at any
// place in a line. This is for a line of a log that does not begin with the text.
std::string without_workflow_commands(std::string text);

// A line for each finding and for each change that fails a baseline, and then the verdict's.
void append_json_verdict(std::string& out, const Verdict& verdict, bool is_whole_stream);

// A whole stream of JSON Lines, for `dtq diff`.
std::string diff_json(const std::vector<Difference>& differences, const std::vector<Doubt>& doubts);

}  // namespace dtq::check
