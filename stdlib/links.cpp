// realpath(), and what the calls that make and remove links tell it.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "stdlib/library_builtins.h"

namespace dtq {
namespace {

// The first part of a path, which loses it.
std::string take_part(std::string& path) {
  std::string part = path.substr(0, path.find('/'));
  path.erase(0, path.find_first_not_of('/', part.size()));
  return part;
}

bool is_number(std::string_view text) {
  return !text.empty() && text.size() < 10 &&
         text.find_first_not_of("0123456789") == std::string_view::npos;
}

class Resolver {
 public:
  explicit Resolver(Machine& machine)
      : table_(processes_of(machine)),
        own_(current_process(machine)),
        pid_(machine.frame().row->thread.pid) {}

  std::string resolve(std::string rest, bool follows_last) const {
    constexpr int most_links = 40;
    Path done = {rest.starts_with('/') ? "/" : ".", true};
    for (int links = 0; !rest.empty();) {
      if (links > most_links || (done.text == "." && rest.starts_with('<'))) {
        return links > most_links ? std::string(unknown_name) : rest;
      }
      const std::string part = take_part(rest);
      const Path next = step(done, part);
      const Link link = rest.empty() && !follows_last ? Link() : link_at(next.text);
      if (link.target.empty()) {
        done = next;
        continue;
      }
      ++links;
      rest = rest.empty() ? link.target : fmt::format("{}/{}", link.target, rest);
      if (rest.starts_with('/') || !link.is_symbolic) {
        done.text = rest.starts_with('/') ? "/" : ".";
      }
    }
    return done.text;
  }

 private:
  // No part of the folder is a link, so ".." takes one off.
  static Path step(Path folder, const std::string& part) {
    const bool is_above_start =
        folder.text == "." || folder.text == ".." || folder.text.ends_with("/..");
    if (part == ".." && !is_above_start && folder.text.find('/') == std::string::npos) {
      return {"."};
    }
    folder.is_physical = !is_above_start;
    return folder / part;
  }

  Link link_at(const std::string& path) const {
    if (path.starts_with("/proc/")) {
      return {link_in_proc(path.substr(std::string_view("/proc/").size())), false};
    }
    for (const auto& [name, target] :
         {std::pair("/dev/fd", ""), std::pair("/dev/stdin", "0"), std::pair("/dev/stdout", "1"),
          std::pair("/dev/stderr", "2")}) {
      if (path == name) {
        return {fmt::format("/proc/self/fd/{}", target)};
      }
    }
    return table_.links[path];
  }

  // These mean another thing to each process, so the file system is not asked.
  std::string link_in_proc(std::string rest) const {
    const std::string owner = take_part(rest);
    if (rest.empty()) {
      return owner == "thread-self" || owner == std::to_string(pid_) ? "/proc/self" : "";
    }
    const std::string kind = take_part(rest);
    if (kind == "task" && !rest.empty()) {
      return "/proc/" + owner;
    }
    const Process* process = is_number(owner) ? table_.find(std::stol(owner)) : nullptr;
    process = owner == "self" ? &own_ : process;
    if (kind == "root") {
      return "/";
    }
    if (kind == "cwd" && process != nullptr) {
      return process->directory.text;
    }
    if (kind == "fd" && is_number(rest) && process != nullptr) {
      const Descriptor* descriptor = process->descriptors.find(std::stol(rest));
      return descriptor != nullptr ? descriptor->file->path.text : std::string(unknown_name);
    }
    const bool is_link =
        kind == "cwd" || kind == "exe" || ((kind == "fd" || kind == "map_files") && !rest.empty());
    return is_link ? std::string(unknown_name) : "";
  }

  ProcessTable& table_;
  const Process& own_;
  Word pid_;
};

std::string resolved(Machine& machine, Word path, bool follows_last) {
  return Resolver(machine).resolve(std::string(machine.text(path)), follows_last);
}

Word real_path(Machine& machine, Arguments arguments) {
  return make_marked_string(
      machine, resolved(machine, arguments[0], arguments.size() == 1 || arguments[1] != 0));
}

Word note_link(Machine& machine, Arguments arguments) {
  const std::string path = resolved(machine, arguments[0], false);
  const std::string target(machine.text(arguments[1]));
  processes_of(machine).links.set(
      path, {target == path && arguments[2] == 0 ? "" : target, arguments[2] != 0});
  return 0;
}

Word note_rename(Machine& machine, Arguments arguments) {
  processes_of(machine).links.rename(resolved(machine, arguments[0], false),
                                     resolved(machine, arguments[1], false), arguments[2] != 0);
  return 0;
}

Word remember_links(Machine& machine, Arguments arguments) {
  if (machine.is_live()) {
    processes_of(machine).links.survey(std::string(machine.text(arguments[0])));
  }
  return 0;
}

}  // namespace

std::vector<Builtin> link_builtins() {
  constexpr Parameter path = typed("string", "path");
  constexpr Parameter target = typed("string", "target");
  return {
      {.name = "realpath",
       .result = "string",
       .parameters = {path, optional(typed("int", "follows_last"))},
       .evaluate = real_path,
       .is_addition = true,
       .doc =
           "The file behind a path from `fullpath()` or `fds[]`. It follows the symbolic and hard "
           "links that the trace makes, `/proc/self/fd` and its kin, and otherwise the symbolic "
           "links of this machine. With a `follows_last` of 0, a link at the end stays."},
      {.name = "remember_links",
       .parameters = {typed("string", "folder")},
       .evaluate = remember_links,
       .is_addition = true,
       .doc = "In `BEGIN` of a live run, takes note of the links among a folder's first 200,000 "
              "files, so that `realpath()` knows them even if the command soon removes them."},
      hidden("__note_link", "void", {path, target, typed("int", "is_symbolic")}, note_link),
      hidden("__note_rename", "void", {path, target, typed("int", "exchanges")}, note_rename),
  };
}

}  // namespace dtq
