// Writes the man page and the shells' completion into a folder.
#include <filesystem>
#include <fstream>

#include "driver/package/manual.h"

int main(int argc, char** argv) {
  if (argc != 2) {
    return dtq::status::usage;
  }
  std::vector<dtq::CommandPage> pages;
  for (const dtq::SubcommandEntry& entry : dtq::subcommands()) {
    pages.push_back({entry, dtq::CommandLine{entry, entry.make()}.flags()});
  }
  const auto write = [&](const char* name, const std::string& text) {
    return (std::ofstream(std::filesystem::path(argv[1]) / name) << text << std::flush).good();
  };
  const bool is_written = write("dtq.1", dtq::man_page(pages)) &&
                          write("dtq", dtq::bash_completion(pages)) &&
                          write("_dtq", dtq::zsh_completion(pages));
  return is_written ? 0 : dtq::status::error;
}
