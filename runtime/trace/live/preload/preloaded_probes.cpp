#include "runtime/trace/live/preload/preloaded_probes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

#include "runtime/abi/stack_text.h"
#include "runtime/base/glob.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/live/command.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/probe_filter.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::live {
namespace {

using interpose::Happening;
using preload::Library;
using preload::WrappedFunction;

constexpr std::array libraries = {Library::locks, Library::memory, Library::files, Library::mpi};

// The empty description is that of `dtq -l`.
bool names_provider(const ProbeName& pattern, Library library) {
  const bool is_spelt_out = !pattern.provider.empty() && is_literal(pattern.provider.substr(0, 1));
  return pattern == ProbeName() ||
         (is_spelt_out && glob_matches(pattern.provider, facts_of(library).provider));
}

// The field that each word of the probe is, or nothing.
std::array<std::string, interpose::record_words> fields_of(const WrappedFunction& function,
                                                           Happening happening) {
  std::array<std::string, interpose::record_words> fields;
  if (function.library == Library::locks) {
    for (std::size_t i = 0; i < preload::lock_argument_types(happening).size(); ++i) {
      fields[i] = fmt::format("args[{}]", i);
    }
    return fields;
  }
  std::size_t word = 0;
  for (std::string_view names = function.parameters; !names.empty();) {
    fields[word++] = fmt::format("args->{}", take_word(names));
  }
  fields[interpose::result_word] = happening == interpose::on_return ? "args->result" : "";
  return fields;
}

constexpr std::string_view path_field = "args->path";

Signature signature_of(const WrappedFunction& function, Happening happening, Signature signature) {
  signature.has_memory = false;
  std::erase_if(signature.fields, [](const Field& field) { return field.name == "stack"; });
  for (const std::string& name : fields_of(function, happening)) {
    if (!name.empty()) {
      signature.fields.push_back({name, name == path_field ? FieldType::string : FieldType::int64});
      signature.has_memory |= name == path_field;
    }
  }
  signature.fields.push_back({"args->caller", FieldType::string});
  if (function.library == Library::locks) {
    signature.fields.push_back({"args->name", FieldType::string});
    signature.argument_types = preload::lock_argument_types(happening);
  }
  return signature;
}

// The program's memory holds this, so it may be anything.
std::optional<interpose::Record> record_in(const app::Firing& firing) {
  const Word head = firing.word(0);
  interpose::Record record = {.function = static_cast<std::uint8_t>(head),
                              .happening = static_cast<std::uint8_t>(head >> 8),
                              .error = static_cast<std::uint16_t>(head >> 16),
                              .caller = static_cast<std::uint64_t>(firing.word(1)),
                              .words = {}};
  for (std::size_t i = 0; i < interpose::record_words; ++i) {
    record.words[i] = firing.word(2 + i);
  }
  const bool is_sound =
      record.function < interpose::function_count && record.happening <= interpose::on_foreign_mpi;
  return is_sound ? std::optional(record) : std::nullopt;
}

constexpr std::size_t text_argument = 2 + interpose::record_words;

void prepend_to_variable(Command& command, const char* name, const std::string& value) {
  const char* before = std::getenv(name);
  command.set_variable(name, before != nullptr && *before != '\0' ? value + ':' + before : value);
}

}  // namespace

void PreloadedProbes::discover(const ProbeName& pattern) {
  for (const Library library : libraries) {
    if (!names_provider(pattern, library) || !sought_.insert(library).second) {
      continue;
    }
    if (const std::optional<std::string> obstacle = obstacle_to(library, target_)) {
      if (pattern.provider == facts_of(library).provider) {
        obstacles_.push_back(*obstacle);
      }
      continue;
    }
    for (const WrappedFunction& function : preload::wrapped_functions()) {
      if (function.library == library) {
        offer(function);
      }
    }
  }
}

void PreloadedProbes::tell_of_obstacles() const {
  for (const std::string& obstacle : obstacles_) {
    rows_->source().report.add_notice(Notice::remark("no-preload", "{}", obstacle));
  }
}

std::optional<std::string> PreloadedProbes::advice(std::string_view provider) const {
  for (const Library library : libraries) {
    if (names_provider({std::string(provider), "", "", "*"}, library)) {
      return obstacle_to(library, target_).value_or("");
    }
  }
  return std::nullopt;
}

void PreloadedProbes::offer(const WrappedFunction& function) {
  for (const Happening happening : function.probes) {
    const Signature* signature = rows_->source().catalogue.add_signature(
        signature_of(function, happening, rows_->context()));
    offered_[{function.id, happening}] = {rows_->offer(function.probe_name(happening), signature)};
  }
}

void PreloadedProbes::start(AppProbes& transport, Request& request) {
  interpose::Settings settings = {.mark = DTQ_SETTINGS_MARK, .functions = {}};
  for (auto& [key, offered] : offered_) {
    plan(key, offered, settings);
  }
  preload(settings);
  if (!files_.empty()) {
    request.mappings |= caller_ || name_;
    transport.divert(std::bind_front(&PreloadedProbes::fire, this));
  }
}

void PreloadedProbes::plan(const Key& key, Offered& offered, interpose::Settings& settings) {
  const auto [function, happening] = key;
  const ProbeFilter::Wanted wanted = rows_->filter()[offered.probe];
  if (!wanted.is_enabled) {
    return;
  }
  const auto fields = fields_of(preload::wrapped_functions()[function], happening);
  for (std::size_t word = 0; word < fields.size(); ++word) {
    if (fields[word] == path_field) {
      offered.path_word = word;
    } else if (!fields[word].empty()) {
      offered.named[word] = rows_->column(fields[word]);
    }
  }
  const std::uint32_t bit = 1U << happening;
  const bool wants_path =
      offered.path_word && (wanted.memory || (wanted.columns & path_.mask()) != 0);
  settings.functions[function].wanted |= bit;
  settings.functions[function].with_stack |= (wanted.columns & stack_.mask()) != 0 ? bit : 0;
  settings.functions[function].with_path |= wants_path ? bit : 0;
}

void PreloadedProbes::preload(const interpose::Settings& settings) {
  std::set<Library> needed;
  for (const WrappedFunction& function : preload::wrapped_functions()) {
    if (settings.functions[function.id].wanted != 0) {
      needed.insert(function.library);
    }
  }
  std::vector<std::string> paths;
  paths.reserve(needed.size());
  for (const Library library : needed) {
    paths.push_back(files_.emplace_back(library, settings).path());
  }
  if (!paths.empty()) {
    prepend_to_variable(*target_.command, "LD_PRELOAD", fmt::to_string(fmt::join(paths, ":")));
    // Otherwise AddressSanitizer ends a program in which it is not the first library.
    prepend_to_variable(*target_.command, "ASAN_OPTIONS", "verify_asan_link_order=0");
  }
}

void PreloadedProbes::follow(const Event& event) {
  if (files_.empty()) {
    return;
  }
  const EventHeader& header = event.header;
  if (header.kind == task_executed) {
    blind_spots_.executed(header.pid, event.text());
  } else if (header.kind == task_exited && header.tid == header.pid) {
    blind_spots_.exited(header.pid);
  } else if (header.kind != code_mapped) {
    return;
  }
  lock_names_.clear();
}

void PreloadedProbes::fire(const app::Firing& firing, const Moment& moment) {
  const std::optional<interpose::Record> record = record_in(firing);
  if (!record) {
    rows_->source().report.add_loss(Loss::records_damaged, "", "",
                                    "the program has overwritten an event");
    return;
  }
  const WrappedFunction& function = preload::wrapped_functions()[record->function];
  const auto happening = static_cast<Happening>(record->happening);
  const auto found = offered_.find({function.id, happening});
  if (found == offered_.end()) {
    return blind_spots_.hear(moment.thread.pid, happening, function);
  }
  const Offered& offered = found->second;
  if (!rows_->fire(offered.probe, moment)) {
    return;
  }
  set_words(*record, offered);
  rows_->batch().set_missing(kernel_stack_);
  const ProbeFilter::Wanted wanted = rows_->filter()[offered.probe];
  if ((wanted.columns & caller_.mask()) != 0) {
    std::string_view frame =
        symbolizer_->user_callers(moment.thread.pid, moment.time, {&record->caller, 1});
    rows_->set_string(caller_, take_frame(frame));
  }
  if ((wanted.columns & name_.mask()) != 0 && function.library == Library::locks) {
    rows_->set_string(name_, name_of_lock(record->words[0], moment));
  }
  if ((wanted.columns & stack_.mask()) != 0) {
    rows_->set_string(stack_, stack_of(function, firing.text(text_argument), moment));
  }
  if (offered.path_word) {
    set_path(firing.text(text_argument), record->words[*offered.path_word], wanted.memory);
  }
}

// As at a system call's return, arg0 and arg1 are both the result.
void PreloadedProbes::set_words(const interpose::Record& record, const Offered& offered) const {
  for (std::size_t word = 0; word < offered.named.size(); ++word) {
    rows_->set(offered.named[word], record.words[word]);
  }
  if (record.happening == interpose::on_return) {
    rows_->set_argument(0, record.words[interpose::result_word]);
    rows_->set_argument(1, record.words[interpose::result_word]);
    rows_->set(errno_, record.error);
    return;
  }
  for (std::size_t word = 0; word < interpose::call_arguments; ++word) {
    rows_->set_argument(word, record.words[word]);
  }
}

void PreloadedProbes::set_path(std::string_view text, Word address, bool wants_memory) const {
  const std::size_t newline = text.find('\n');
  if (newline == std::string_view::npos) {
    return;
  }
  const std::string path(text.substr(newline + 1));
  const bool is_cut = text.size() >= interpose::longest_text;
  rows_->set_string(path_, is_cut ? path + "..." : path);
  if (wants_memory) {
    rows_->batch().add_memory(static_cast<std::uint64_t>(address), is_cut ? path : path + '\0',
                              is_cut);
  }
}

// It begins in the function that the program called, as it would without the wrapper.
std::string_view PreloadedProbes::stack_of(const WrappedFunction& function, std::string_view text,
                                           const Moment& moment) {
  addresses_.clear();
  // The last may have been cut, and then no space follows it.
  for (std::string_view rest = text.substr(0, text.find('\n')); contains(rest, " ");) {
    addresses_.push_back(
        parse_as<std::uint64_t>(take_until(rest, " "), 16).value_or(interpose::stack_is_lost));
  }
  std::string_view ending;
  if (!addresses_.empty() && addresses_.back() <= interpose::stack_is_lost) {
    ending = addresses_.back() == interpose::stack_is_lost ? unknown_frame : truncated_frame;
    addresses_.pop_back();
  }
  stack_text_ =
      fmt::format("{}`{}\n{}{}", facts_of(function.library).module, function.name,
                  symbolizer_->user_callers(moment.thread.pid, moment.time, addresses_), ending);
  return stack_text_;
}

std::string_view PreloadedProbes::name_of_lock(Word lock, const Moment& moment) {
  constexpr std::size_t most_names = 1 << 16;
  if (lock_names_.size() >= most_names) {
    lock_names_.clear();
  }
  const auto [entry, is_new] = lock_names_.try_emplace({moment.thread.pid, lock});
  if (is_new) {
    entry->second =
        symbolizer_->user_variable(moment.thread.pid, moment.time, static_cast<std::uint64_t>(lock))
            .text();
  }
  return entry->second;
}

}  // namespace dtq::live
