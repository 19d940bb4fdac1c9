#include "driver/event_dump.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <variant>

#include "driver/open_plan.h"
#include "runtime/output/json_text.h"
#include "runtime/output/time_text.h"
#include "runtime/output/visible_text.h"

namespace dtq {
namespace {

using FieldValue = std::variant<std::int64_t, std::uint64_t, std::string_view>;

// One firing, with only the fields that it has.
struct Event {
  std::optional<Time> time;
  const ProbeName* probe = nullptr;
  ThreadIdentity thread;
  std::string_view execname;
  std::vector<std::pair<std::string_view, FieldValue>> fields;
  std::vector<std::pair<Region, std::string_view>> memory;
};

class EventMaker {
 public:
  explicit EventMaker(Trace& trace)
      : trace_(trace), plan_(trace.filter().plan()), errno_(plan_.integer_column("errno")) {
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      arguments_[i] = plan_.argument_column(static_cast<int>(i));
    }
  }

  // It lasts until the next call.
  const Event& make(const Batch& batch, std::size_t index) {
    const Row& row = batch.rows()[index];
    const Probe& probe = trace_.catalogue()[row.probe];
    event_.time = trace_.info().has_timestamps ? std::optional(row.time) : std::nullopt;
    event_.probe = &probe.name;
    event_.thread = row.thread;
    event_.execname = trace_.strings()[row.thread.execname];
    event_.fields.clear();
    add_arguments(row, batch.values(index));
    add_fields(*probe.signature, batch, index);
    event_.memory.clear();
    for (const Region& region : batch.regions(index)) {
      event_.memory.emplace_back(region, batch.bytes(region));
    }
    return event_;
  }

 private:
  // Every probe has these, so those that are 0 are left out from the end.
  void add_arguments(const Row& row, const Word* values) {
    const auto add = [&](Column column) {
      if ((row.missing & column.mask()) == 0) {
        event_.fields.emplace_back(plan_.columns[column.index()].name, values[column.index()]);
      }
    };
    const auto is_set = [&](Column column) {
      return (row.missing & column.mask()) == 0 && values[column.index()] != 0;
    };
    std::size_t count = arguments_.size();
    const std::size_t least = event_.probe->provider == "syscall" ? 1 : 0;
    while (count > least && !is_set(arguments_[count - 1])) {
      --count;
    }
    std::ranges::for_each(std::span(arguments_).first(count), add);
    if (is_set(errno_)) {
      add(errno_);
    }
  }

  void add_fields(const Signature& signature, const Batch& batch, std::size_t index) {
    const std::vector<Column>& columns = columns_of(signature);
    const std::span<const ExtraValue> extras = batch.extras(index);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const Column column = columns[i];
      if (column.is_extra()) {
        const auto extra = std::ranges::find(
            extras, column.index(), [](const ExtraValue& value) { return value.column.index(); });
        if (extra != extras.end()) {
          add_field(signature.fields[i], extra->value, batch);
        }
      } else if ((batch.rows()[index].missing & column.mask()) == 0) {
        add_field(signature.fields[i], batch.values(index)[column.index()], batch);
      }
    }
  }

  void add_field(const Field& field, Word value, const Batch& batch) {
    if (field.type == FieldType::string) {
      event_.fields.emplace_back(field.name, batch.text(value));
    } else if (field.type == FieldType::uint64) {
      event_.fields.emplace_back(field.name, static_cast<std::uint64_t>(value));
    } else {
      event_.fields.emplace_back(field.name, value);
    }
  }

  const std::vector<Column>& columns_of(const Signature& signature) {
    auto& [fields, columns] = layouts_[&signature];
    if (fields != signature.fields) {
      fields = signature.fields;
      columns.clear();
      for (const Field& field : fields) {
        columns.push_back(plan_.open_column(field.name, field.type == FieldType::string));
      }
    }
    return columns;
  }

  Trace& trace_;
  const CapturePlan& plan_;
  std::array<Column, 10> arguments_;
  Column errno_;
  std::unordered_map<const Signature*, std::pair<std::vector<Field>, std::vector<Column>>> layouts_;
  Event event_;
};

void append_quoted(std::string& out, std::string_view text) {
  out += '"';
  for (std::size_t end = 0; (end = text.find_first_of("\"\\")) != std::string_view::npos;
       text.remove_prefix(end + 1)) {
    append_visible(out, text.substr(0, end));
    out += {'\\', text[end]};
  }
  append_visible(out, text);
  out += '"';
}

void append_text_value(std::string& out, std::string_view name, const FieldValue& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    append_quoted(out, *text);
  } else if (const auto* bits = std::get_if<std::uint64_t>(&value)) {
    append(out, "{}", *bits);
  } else if (const Word number = std::get<Word>(value);
             is_implicit_field(name) && number != static_cast<std::int32_t>(number)) {
    append(out, "{:#x}", static_cast<std::uint64_t>(number));  // most likely an address
  } else {
    append(out, "{}", number);
  }
}

void append_text_line(std::string& out, const Event& event) {
  out += event.time ? seconds_text(*event.time) + ' ' : "";
  append(out, "{} {}/{} {}", visible(event.execname), event.thread.pid, event.thread.tid,
         visible(event.probe->text()));
  for (const auto& [name, value] : event.fields) {
    append(out, " {}=", visible(name));
    append_text_value(out, name, value);
  }
  for (auto [region, bytes] : event.memory) {
    append(out, " *{:#x}=", region.address);
    const bool is_string = !bytes.empty() && bytes.find('\0') == bytes.size() - 1;
    append_quoted(out, bytes.substr(0, bytes.size() - (is_string ? 1 : 0)));
    out += region.is_cut ? "..." : "";
  }
  out += '\n';
}

void append_json_value(std::string& out, const FieldValue& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    append_json_text(out, *text);
  } else if (const auto* bits = std::get_if<std::uint64_t>(&value)) {
    append(out, "{}", *bits);
  } else {
    append(out, "{}", std::get<Word>(value));
  }
}

void append_json_line(std::string& out, const Event& event) {
  out += event.time ? fmt::format(R"({{"timestamp":{},"probe":)", *event.time) : R"({"probe":)";
  append_json_name(out, event.probe->text());
  append(out, R"(,"pid":{},"tid":{},"execname":)", event.thread.pid, event.thread.tid);
  append_json_text(out, event.execname);
  for (const auto& [name, value] : event.fields) {
    out += ',';
    append_json_name(out, name);
    out += ':';
    append_json_value(out, value);
  }
  for (const char* lead = R"(,"memory":[)"; const auto& [region, bytes] : event.memory) {
    append(out, R"({}{{"address":{},"cut":{},"bytes":)", std::exchange(lead, ","), region.address,
           region.is_cut);
    append_json_text(out, bytes);
    out += '}';
  }
  out += event.memory.empty() ? "}\n" : "]}\n";
}

}  // namespace

void dump_events(Trace& trace, const std::vector<ProbeName>& patterns, OutputFormat format,
                 OutputFile& output) {
  trace.start(make_open_plan(trace.catalogue(), patterns));
  EventMaker maker(trace);
  const auto append_line = format == OutputFormat::json ? append_json_line : append_text_line;
  trace.read([&](const Batch& batch) {
    for (std::size_t row = 0; row < batch.size(); ++row) {
      if (batch.rows()[row].probe != thread_gone_probe) {
        append_line(output.text(), maker.make(batch, row));
      }
    }
    output.flush();
  });
  trace.finish();
}

}  // namespace dtq
