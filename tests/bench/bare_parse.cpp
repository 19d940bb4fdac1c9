// bare_parse FILE: has simdjson read and parse one JSON document, and does nothing with it.
#include <simdjson.h>

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): any failure may end it
  simdjson::dom::parser parser;
  return argc == 2 && parser.load(argv[1]).error() == simdjson::SUCCESS ? 0 : 1;
}
