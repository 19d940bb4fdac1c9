#include "driver/cli/subcommand.h"

namespace dtq {

// Each is in the file of its name.
SubcommandEntry query_command();
SubcommandEntry scripts_command();
SubcommandEntry record_command();
SubcommandEntry check_command();
SubcommandEntry diff_command();
SubcommandEntry info_command();
SubcommandEntry dump_command();
SubcommandEntry view_command();
SubcommandEntry merge_command();
SubcommandEntry probes_command();

std::vector<SubcommandEntry> subcommands() {
  return {
      query_command(), scripts_command(), record_command(), check_command(), diff_command(),
      info_command(),  dump_command(),    view_command(),   merge_command(), probes_command(),
  };
}

}  // namespace dtq
