// The switches of a running process's probes, for `dtq probes`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/trace/live/app/shared_area.h"

namespace dtq::live::app {

class Switchboard {
 public:
  struct Switch {
    // With the keywords and the arguments of all the probe's sites.
    Description description;
    bool is_on = false;
  };

  // Throws Error if the process has no probes, or is not this user's.
  explicit Switchboard(std::int32_t pid);

  // In the order of their names.
  std::vector<Switch> list() const;

  // `selector` is a probe description, or a glob for a probe's name or one of its keywords. Throws
  // Error if it matches no probe.
  std::vector<Description> select(const std::string& selector) const;
  void set(const Description& probe, bool is_on) const;

  // The dtq that is taking the events, if there is one.
  std::optional<std::int32_t> reader() const;

 private:
  void add(const Description& site);

  std::int32_t pid_;
  // One for each copy of the library that has no invitation.
  std::vector<SharedArea> areas_;
  std::vector<Description> probes_;
};

}  // namespace dtq::live::app
