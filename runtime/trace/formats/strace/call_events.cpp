#include "runtime/trace/formats/strace/call_events.h"

#include <netinet/in.h>

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "runtime/abi/batch.h"
#include "runtime/abi/catalogue.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/arch/pointees.h"
#include "runtime/trace/formats/strace/pointees.h"
#include "runtime/trace/formats/strace/scanning.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/notice.h"

namespace dtq::strace {
namespace {

constexpr std::size_t max_arguments = std::tuple_size_v<Arguments>;

constexpr std::size_t most_logged_text = 64 << 10;

// The same on entry and on return, so that a pointer kept from one can be read at the other.
std::uint64_t address_of(const LoggedCall& logged, std::size_t index) {
  return stand_in_address((logged.serial * max_arguments) + index);
}

bool has_bit(unsigned bits, std::size_t index) {
  return ((bits >> index) & 1) != 0;
}

// As /proc has it, from </dev/null<char 1:3>>, <pipe:[12]> or <TCP:[127.0.0.1:80]>. Empty for the
// name that -Y gives a process.
std::string link_of(std::string_view shown) {
  take(shown, "<");
  if (shown.starts_with('/')) {
    std::string path;
    append_unescaped(shown.substr(0, shown.find_first_of("<>")), path);
    return path;
  }
  if (shown.starts_with("pipe:[") || shown.starts_with("anon_inode:")) {
    return std::string(shown.substr(0, shown.find('>')));
  }
  return contains(shown, ":[") ? "socket:" : "";
}

}  // namespace

CallEvents::CallEvents(const CallTable& calls, Contents& contents, const SourceContext& context)
    : calls_(&calls), contents_(&contents), context_(context) {
  contents.calls.has_memory = true;
}

void CallEvents::name(const Call& call) {
  numbers_[call.index] = contents_->calls.name(call.name, {true, true});
}

void CallEvents::offer(const ProbeName& pattern) {
  ProbeName probe = {"syscall", "vmlinux", "", ""};
  const ProbeName calls = {pattern.provider, pattern.module, pattern.function, ""};
  for (std::size_t index = 0; index < calls_->size(); ++index) {
    if (numbers_[index] == 0) {
      probe.function = (*calls_)[index].name;
      if (pattern_matches(calls, probe)) {
        name((*calls_)[index]);
      }
    }
  }
  contents_->plan();
}

void CallEvents::offer_descriptors() {
  if (contents_->types.empty()) {
    const Signature fields = {
        {{"ppid"}, {"args->fd"}, {"args->path", FieldType::string}, {"args->is_new"}}};
    contents_->types.push_back({.role = EventType::Role::record,
                                .name = {"snapshot", "", "", "descriptor"},
                                .signature = context_.catalogue.add_signature(fields)});
    const Signature ends = {{{"ppid"},
                             {"args->fd"},
                             {"args->protocol"},
                             {"args->local", FieldType::string},
                             {"args->peer", FieldType::string}}};
    contents_->types.push_back({.role = EventType::Role::record,
                                .name = {"snapshot", "", "", "socket"},
                                .signature = context_.catalogue.add_signature(ends)});
  }
}

void CallEvents::start(const CapturePlan& plan) {
  wants_paths_ = std::ranges::any_of(contents_->types,
                                     [](const EventType& type) { return type.want.is_wanted; });
  reads_memory_ = std::ranges::any_of(plan.enablings, &Enabling::memory);
  number_column_ = plan.integer_column("args->fd");
  path_column_ = plan.string_column("args->path");
  is_new_column_ = plan.integer_column("args->is_new");
  protocol_column_ = plan.integer_column("args->protocol");
  local_column_ = plan.string_column("args->local");
  peer_column_ = plan.string_column("args->peer");
}

bool CallEvents::lacks_arguments(const LoggedCall& logged) {
  const unsigned wanted = want(*logged.call, false).words;
  if (wanted == 0) {
    return false;
  }
  const Arguments arguments = logged.split(std::bit_width(wanted));
  for (std::size_t i = 0; i < max_arguments; ++i) {
    if (has_bit(wanted, i) && arguments[i].kind != Argument::Kind::number &&
        arguments[i].text.empty()) {
      return true;
    }
  }
  return false;
}

void CallEvents::add_entry(const LoggedCall& logged, const Want& wanted, EventBlock& events) {
  const std::size_t count = std::bit_width(wanted.words);
  const Arguments arguments = logged.split(wanted.memory && reads_memory_ ? max_arguments : count);
  EventHeader header = logged.entry;
  std::array<Word, max_arguments> words = {};
  for (std::size_t i = 0; i < count; ++i) {
    if (!has_bit(wanted.words, i)) {
      continue;
    }
    if (arguments[i].kind != Argument::Kind::pointer) {
      const std::optional<Word> value = arguments[i].number(contents_->info.architecture);
      words[i] = value.value_or(0);
      header.missing |= value ? 0 : 1U << i;
      continue;
    }
    words[i] = static_cast<Word>(address_of(logged, i));
    if (has_bit(wanted.numeric_words, i) && !std::exchange(has_told_of_stand_ins_, true)) {
      context_.report.add_notice(Notice::remark(
          "made-up-addresses",
          "{}: the log shows what arg{} of {} points to but not the address, so the script got a "
          "made-up one; record with `strace -e raw={}` for the real one",
          contents_->name, i, logged.call->name, logged.call->name));
    }
  }
  events.add(header, std::span(words).first(count));
  if (wanted.memory) {
    add_memory(logged, arguments, false, events);
  }
}

void CallEvents::add_return(const LoggedCall& logged, const Want& wanted, EventBlock& events) {
  EventHeader header = logged.end;
  header.missing = logged.error ? 0 : 2;
  const std::array words = {logged.result, logged.error.value_or(0)};
  events.add(header, std::span(words).first(wanted.words == 0 ? 0 : words.size()));
  if (wanted.memory) {
    add_memory(logged, logged.split(), true, events);
  }
}

void CallEvents::add_memory(const LoggedCall& logged, const Arguments& arguments, bool has_returned,
                            EventBlock& events) {
  for (std::size_t i = 0; i < max_arguments; ++i) {
    if (std::string_view text = arguments[i].text; take_string(text, string_)) {
      string_.bytes.append(string_.is_cut ? 0 : 1, '\0');
      events.add_part({memory_part, string_.bytes, address_of(logged, i), string_.is_cut});
    } else if (arguments[i].kind == Argument::Kind::pointer && reads_memory_ &&
               want(*logged.call, has_returned).is_used) {
      add_pointee(logged.call->forms[i], text, contents_->info.architecture, has_returned,
                  address_of(logged, i), events);
      // It is for format_call(), which reads all of a call's arguments.
      if (!text.empty() && has_bit(want(*logged.call, false).words, max_arguments - 1)) {
        events.add_part({memory_part, text.substr(0, most_logged_text),
                         address_of(logged, i) + logged_text_offset});
      }
    }
  }
}

void CallEvents::add_descriptors(const LoggedCall& logged, bool is_return,
                                 EventBlock& events) const {
  const auto add = [&](std::optional<Word> number, std::string_view shown) {
    if (const std::string link = number ? link_of(shown) : ""; !link.empty()) {
      events.add((is_return ? logged.end : logged.entry).as(record_logged));
      events.add_field(number_column_, number);
      events.add_field(path_column_, link);
      events.add_field(is_new_column_, is_return ? 1 : 0);
    }
    if (number && (take(shown, "<TCP:[") || take(shown, "<TCPv6:[")) && contains(shown, "->")) {
      events.add((is_return ? logged.end : logged.entry).as(record_logged, 1));
      events.add_field(number_column_, number);
      events.add_field(protocol_column_, IPPROTO_TCP);
      events.add_field(local_column_, take_until(shown, "->"));
      events.add_field(peer_column_, take_until(shown, "]>"));
    }
  };
  if (is_return) {
    add(logged.result, logged.shown_result);
  } else if (contains(logged.arguments, "<")) {
    for (const Argument& argument : logged.split()) {
      if (const std::size_t start = argument.text.find('<'); start != npos) {
        add(argument.number(), argument.text.substr(start));
      }
    }
  }
}

}  // namespace dtq::strace
