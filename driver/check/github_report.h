// GitHub's runner obeys commands in a step's output: a line that begins with "::", and "##[" at any
// place in a line.
#pragma once

#include <string>
#include <string_view>

#include "driver/check/verdict.h"

namespace dtq::check {

// An error for each finding that has failed, and a warning for each that was allowed.
std::string github_annotations(const Verdict& verdict);

// For a line of a log that does not begin with the text.
std::string without_workflow_commands(std::string text);

// The runner obeys nothing between these two lines.
struct CommandPause {
  std::string begin;
  std::string end;
};

// With a token that a trace cannot know.
CommandPause make_command_pause();

}  // namespace dtq::check
