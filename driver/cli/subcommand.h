#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "driver/cli/console.h"
#include "driver/cli/flag.h"

namespace dtq {

// One thing that the program can do, with the settings that its flags fill in.
class Subcommand {
 public:
  virtual ~Subcommand() = default;

  // They refer to this object.
  virtual std::vector<FlagGroup> flags() = 0;
  // An argument that belongs to no flag.
  virtual void add_word(const std::string& word) = 0;
  // The arguments after `--`, of which there is at least one.
  virtual void add_last_words(const std::vector<std::string>& words) {
    for (const std::string& word : words) {
      add_word(word);
    }
  }
  // After the last argument. Throws UsageError if they do not fit together.
  virtual void validate() const = 0;
  // Returns the exit status. Throws Error or OutputClosed.
  virtual int run(Console& console) = 0;
};

struct SubcommandEntry {
  // Empty for a plain query. With a leading `-`, it ends the name of a program of its own.
  std::string_view name;
  // What follows the name.
  std::string_view usage;
  // Lower case, and without a full stop.
  std::string_view summary;
  std::vector<std::string_view> examples;
  std::unique_ptr<Subcommand> (*make)();
};

// For SubcommandEntry::make.
template <typename Kind>
std::unique_ptr<Subcommand> make_subcommand() {
  return std::make_unique<Kind>();
}

// The plain query comes first.
std::vector<SubcommandEntry> subcommands();

}  // namespace dtq
