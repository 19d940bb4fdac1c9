#include "driver/cli/program.h"

int main(int argc, char** argv) {
  return dtq::run_program([&] { return dtq::parse_command_line({argv + 1, argv + argc}); });
}
