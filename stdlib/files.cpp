// The descriptor tables behind fds[].
#include <fcntl.h>

#include <algorithm>

#include "stdlib/library_builtins.h"

namespace dtq {
namespace {

const Descriptor* find_descriptor(Machine& machine, Word number) {
  return current_process(machine).descriptors.find(number);
}

// Such as "<pipe>".
bool is_nameless(std::string_view path) {
  return path.starts_with('<') && path.find('/') == std::string_view::npos;
}

// Whether reading and writing move its offset.
bool is_seekable(const Path& path) {
  return !is_nameless(path.text) &&
         (!path.text.starts_with("/dev/") || path.text.starts_with("/dev/shm/"));
}

// With unknown flags the descriptor is forgotten at an exec, since it may have been closed.
OpenFile& install(Machine& machine, Word number, Path path, Word flags) {
  const auto file = std::make_shared<OpenFile>(
      OpenFile{std::move(path), flags == unknown_number ? flags : flags & ~O_CLOEXEC, 0});
  current_process(machine).descriptors.set(number, {file, (flags & O_CLOEXEC) != 0});
  return *file;
}

// The kernel has just handed out the number, so it was free.
Word claim_descriptor(Machine& machine, Arguments arguments) {
  const Descriptor* earlier = find_descriptor(machine, arguments[0]);
  if (earlier == nullptr) {
    return 0;
  }
  if (!earlier->is_closing && !std::exchange(processes_of(machine).has_told_of_closes, true)) {
    machine.tell(Severity::note,
                 "the trace does not show every close, so fds[] may name a file that a descriptor "
                 "no longer refers to");
  }
  current_process(machine).descriptors.erase(arguments[0]);
  return 0;
}

Path directory_at(Machine& machine, Word number) {
  if (number == AT_FDCWD) {
    return current_process(machine).directory;
  }
  const OpenFile* directory = find_file(machine, number);
  return directory != nullptr ? directory->path : Path();
}

Word full_path(Machine& machine, Arguments arguments) {
  const Path from = directory_at(machine, arguments.size() > 1 ? arguments[1] : AT_FDCWD);
  return make_marked_string(machine, (from / machine.text(arguments[0])).text);
}

Word open_file(Machine& machine, Arguments arguments) {
  install(machine, arguments[0], directory_at(machine, arguments[1]) / machine.text(arguments[2]),
          arguments[3]);
  return 0;
}

Word open_nameless(Machine& machine, Arguments arguments) {
  install(machine, arguments[0], {std::string(machine.text(arguments[1]))}, arguments[2]).family =
      arguments[3];
  return 0;
}

// /proc has "pipe:[1234]", "anon_inode:[eventfd]", "anon_inode:inotify" and "/tmp/a (deleted)".
Path path_from_proc(std::string_view link) {
  constexpr std::string_view deleted = " (deleted)";
  constexpr std::string_view anonymous = "anon_inode:";
  if (link.starts_with("/memfd:")) {
    return {"<memfd>"};
  }
  if (link.starts_with('/')) {
    link.remove_suffix(link.ends_with(deleted) ? deleted.size() : 0);
    return {std::string(link), true};
  }
  link.remove_prefix(link.starts_with(anonymous) ? anonymous.size() : 0);
  link.remove_prefix(link.starts_with('[') ? 1 : 0);
  return {'<' + std::string(link.substr(0, link.find_first_of(":]"))) + '>'};
}

// /proc does not say whether two descriptors of one file share their offset.
Word note_found_file(Machine& machine, Arguments arguments) {
  OpenFile& file =
      install(machine, arguments[0], path_from_proc(machine.text(arguments[1])), arguments[2]);
  file.offset = arguments[3];
  file.family = file.path.text == "<socket>" ? unknown_number : 0;
  if (!is_seekable(file.path)) {
    return 0;
  }
  std::weak_ptr<OpenFile>& first = processes_of(machine).found_files[file.path.text];
  if (const std::shared_ptr<OpenFile> other = first.lock()) {
    other->offset = unknown_number;
    file.offset = unknown_number;
  } else {
    first = find_descriptor(machine, arguments[0])->file;
  }
  return 0;
}

// What `strace -y` shows of a descriptor. It stands where the calls have not told more.
Word note_shown_file(Machine& machine, Arguments arguments) {
  Path path = path_from_proc(machine.text(arguments[1]));
  OpenFile* known = find_file(machine, arguments[0]);
  if (arguments[0] == AT_FDCWD) {
    current_process(machine).directory = std::move(path);
  } else if (known == nullptr) {
    OpenFile& file = install(machine, arguments[0], std::move(path), unknown_number);
    file.offset = unknown_number;
    file.family = file.path.text == "<socket>" ? unknown_number : 0;
  } else if (known->path.text.starts_with(unknown_name)) {
    known->path = std::move(path);
  }
  return 0;
}

Word duplicate(Machine& machine, Arguments arguments) {
  auto& descriptors = current_process(machine).descriptors;
  if (arguments[0] == arguments[1]) {
    return 0;
  }
  if (const Descriptor* original = find_descriptor(machine, arguments[0])) {
    descriptors.set(arguments[1], {original->file, arguments[2] != 0});
  } else {
    descriptors.erase(arguments[1]);
  }
  return 0;
}

Word begin_close(Machine& machine, Arguments arguments) {
  if (const Descriptor* open = find_descriptor(machine, arguments[0])) {
    current_process(machine).descriptors.set(arguments[0],
                                             {open->file, open->closes_on_exec, true});
  }
  return 0;
}

// Another thread may have opened something under that number meanwhile.
Word end_close(Machine& machine, Arguments arguments) {
  const Descriptor* descriptor = find_descriptor(machine, arguments[0]);
  if (descriptor != nullptr && descriptor->is_closing) {
    current_process(machine).descriptors.erase(arguments[0]);
  }
  return 0;
}

Word close_between(Machine& machine, Arguments arguments) {
  current_process(machine).descriptors.erase_between(arguments[0], arguments[1]);
  return 0;
}

Word set_close_on_exec(Machine& machine, Arguments arguments) {
  current_process(machine).descriptors.set_close_on_exec(arguments[0], arguments[1],
                                                         arguments[2] != 0);
  return 0;
}

Word set_status(Machine& machine, Arguments arguments) {
  OpenFile* file = find_file(machine, arguments[0]);
  if (file != nullptr && file->flags != unknown_number) {
    file->flags = arguments[1] == unknown_number
                      ? unknown_number
                      : (file->flags & ~arguments[2]) | (arguments[1] & arguments[2]);
  }
  return 0;
}

Word enter_directory(Machine& machine, Arguments arguments) {
  current_process(machine).directory = directory_at(machine, arguments[0]);
  return 0;
}

Word seek(Machine& machine, Arguments arguments) {
  OpenFile* file = find_file(machine, arguments[0]);
  if (file != nullptr && is_seekable(file->path)) {
    file->offset = arguments[1];
  }
  return 0;
}

// A write that appends goes to the end of the file, wherever that is.
Word advance(Machine& machine, Arguments arguments) {
  OpenFile* file = find_file(machine, arguments[0]);
  if (file == nullptr || file->offset == unknown_number || !is_seekable(file->path)) {
    return 0;
  }
  const bool may_append = arguments[2] != 0 && (file->flags & O_APPEND) != 0;
  if (may_append || __builtin_add_overflow(file->offset, arguments[1], &file->offset)) {
    file->offset = unknown_number;
  }
  return 0;
}

std::string_view path_of(Machine& machine, Word number) {
  const OpenFile* file = find_file(machine, number);
  if (file == nullptr) {
    return number < 0 ? "<none>" : unknown_name;
  }
  return file->path.text;
}

Word file_path(Machine& machine, Arguments arguments) {
  return make_marked_string(machine, std::string(path_of(machine, arguments[0])));
}

Word file_name(Machine& machine, Arguments arguments) {
  const std::string_view path = path_of(machine, arguments[0]);
  return machine.make_string(path == "/" ? path : path.substr(path.rfind('/') + 1));
}

Word file_directory(Machine& machine, Arguments arguments) {
  const std::string_view path = path_of(machine, arguments[0]);
  const std::size_t slash = path.rfind('/');
  if (slash != std::string_view::npos) {
    return machine.make_string(path.substr(0, std::max<std::size_t>(slash, 1)));
  }
  if (is_nameless(path)) {
    return machine.make_string(path == unknown_name ? path : "<none>");
  }
  return machine.make_string(".");
}

Word file_flags(Machine& machine, Arguments arguments) {
  const OpenFile* file = find_file(machine, arguments[0]);
  return file != nullptr ? file->flags : unknown_number;
}

Word file_family(Machine& machine, Arguments arguments) {
  const OpenFile* file = find_file(machine, arguments[0]);
  return file != nullptr ? file->family : unknown_number;
}

Word file_offset(Machine& machine, Arguments arguments) {
  const OpenFile* file = find_file(machine, arguments[0]);
  return file != nullptr ? file->offset : unknown_number;
}

Word file_id(Machine& machine, Arguments arguments) {
  OpenFile* file = find_file(machine, arguments[0]);
  return file != nullptr ? processes_of(machine).id_of(*file) : unknown_number;
}

Word file_is_open(Machine& machine, Arguments arguments) {
  return processes_of(machine).is_open(arguments[0]) ? 1 : 0;
}

}  // namespace

OpenFile* find_file(Machine& machine, Word number) {
  const Descriptor* descriptor = find_descriptor(machine, number);
  return descriptor != nullptr ? descriptor->file.get() : nullptr;
}

std::vector<Builtin> file_builtins() {
  constexpr Parameter fd = typed("int", "fd");
  constexpr Parameter first = typed("uint32_t", "first");
  constexpr Parameter last = typed("uint32_t", "last");
  constexpr Parameter path = typed("string", "path");
  constexpr Parameter flags = typed("int", "flags");
  constexpr Parameter offset = typed("int64_t", "offset");
  return {
      {.name = "fullpath",
       .result = "string",
       .parameters = {path, optional(typed("int", "directory"))},
       .evaluate = full_path,
       .is_addition = true,
       .doc = "Where a path leads from the process's working directory, or from a descriptor such "
              "as `openat`'s first argument. It is worked out as "
              "[`fds[]`](providers.md#files-and-directories) is."},
      {.name = "file_is_open",
       .result = "int",
       .parameters = {typed("int64_t", "id")},
       .evaluate = file_is_open,
       .is_addition = true,
       .doc = "Whether any traced process still has a descriptor whose "
              "[`fi_id`](providers.md#files-and-directories) is `id`. Once it has been asked, a "
              "process has no descriptors left in `proc:::exit`."},
      hidden("__file_id", "int64_t", {fd}, file_id),
      hidden("__claim_descriptor", "void", {fd}, claim_descriptor),
      hidden("__open_file", "void", {fd, typed("int", "directory"), path, flags}, open_file),
      hidden("__open_nameless", "void", {fd, path, flags, typed("int", "family")}, open_nameless),
      hidden("__note_found_file", "void", {fd, path, flags, offset}, note_found_file),
      hidden("__duplicate", "void", {fd, typed("int", "copy"), flags}, duplicate),
      hidden("__begin_close", "void", {fd}, begin_close),
      hidden("__end_close", "void", {fd}, end_close),
      hidden("__close_between", "void", {first, last}, close_between),
      hidden("__set_close_on_exec", "void", {first, last, flags}, set_close_on_exec),
      hidden("__set_status", "void", {fd, flags, typed("int", "mask")}, set_status),
      hidden("__note_shown_file", "void", {fd, path}, note_shown_file),
      hidden("__enter_directory", "void", {fd}, enter_directory),
      hidden("__seek", "void", {fd, offset}, seek),
      hidden("__advance", "void", {fd, offset, typed("int", "is_write")}, advance),
      hidden("__file_path", "string", {fd}, file_path),
      hidden("__file_name", "string", {fd}, file_name),
      hidden("__file_directory", "string", {fd}, file_directory),
      hidden("__file_family", "int", {fd}, file_family),
      hidden("__file_flags", "int", {fd}, file_flags),
      hidden("__file_offset", "int64_t", {fd}, file_offset),
  };
}

}  // namespace dtq
