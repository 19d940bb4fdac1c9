#include "driver/cli/command_line.h"

int main(int argc, char** argv) {
  return dtq::run_program([&] { return dtq::parse_command_line({argv + 1, argv + argc}); });
}
