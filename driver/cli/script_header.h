// What a script says of itself, in the comment that it begins with and in its parameters:
//
//   /*
//    * NAME: the purpose, in one line.
//    *
//    * A paragraph or two.
//    *
//    * Example: dtq -s NAME -c ./app
//    */
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/parameters.h"

namespace dtq {

struct ScriptHeader {
  std::string name;
  // Without its full stop.
  std::string purpose;
  // Whole lines, with an empty one between paragraphs.
  std::string description;
  // Shell commands.
  std::vector<std::string> examples;
  std::vector<ParameterDeclaration> parameters;
  // All that follows the comment.
  std::string source;
};

// Throws Error, saying what is amiss.
ScriptHeader read_script_header(std::string_view script);

// In the order of their names.
std::vector<ScriptHeader> bundled_script_headers();

// As it would be given on a command line: top=10, or call='*'.
std::string default_assignment(const ParameterDeclaration& parameter);

}  // namespace dtq
