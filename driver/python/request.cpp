#include "driver/python/request.h"

#include <map>

namespace dtq::python {
namespace {

// A name may come any number of times.
class Values {
 public:
  explicit Values(std::span<const char* const> words) {
    for (std::size_t i = 0; i + 1 < words.size(); i += 2) {
      by_name_[words[i]].emplace_back(words[i + 1]);
    }
  }

  const std::vector<std::string>& all(const std::string& name) { return by_name_[name]; }
  bool has(const std::string& name) { return !all(name).empty(); }
  std::string text(const std::string& name) { return has(name) ? all(name).back() : ""; }
  std::optional<std::chrono::nanoseconds> time(const std::string& name) {
    return has(name) ? std::optional(std::chrono::nanoseconds(std::stoll(text(name))))
                     : std::nullopt;
  }

 private:
  std::map<std::string, std::vector<std::string>> by_name_;
};

Events events_of(Values& values) {
  Events events = values.has("file")   ? Events::files(values.all("file"))
                  : values.has("word") ? Events::command(values.all("word"))
                                       : Events::process(std::stoi(values.text("pid")));
  for (std::size_t i = 0; i < values.all("flag").size(); ++i) {
    events = events.with(values.all("flag")[i], values.all("flag_value")[i]);
  }
  if (const auto duration = values.time("duration")) {
    events = events.lasting(*duration);
  }
  return values.has("start") || values.has("end")
             ? events.within({values.time("start"), values.time("end")})
             : events;
}

}  // namespace

Request::Request(std::span<const char* const> words) {
  Values values(words);
  events = events_of(values);
  for (std::size_t i = 0; i < values.all("script").size(); ++i) {
    const std::string& script = values.all("script")[i];
    scripts.list.push_back(values.all("form")[i] == "name" ? Script::load(script) : Script{script});
  }
  scripts.arguments = values.all("argument");
  scripts.options = values.all("option");
  is_check = values.has("runs");
  terms = {.allowed = values.all("allow"),
           .timeout = values.time("timeout"),
           .baseline = values.text("baseline"),
           .updates_baseline = values.has("update_baseline"),
           .tolerances = values.all("tolerance"),
           .recording = values.text("save"),
           .runs = is_check ? std::stoul(values.text("runs")) : 1};
}

}  // namespace dtq::python
