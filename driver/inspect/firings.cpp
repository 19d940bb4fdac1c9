#include "driver/inspect/firings.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "driver/record/open_plan.h"
#include "runtime/base/output/output_file.h"
#include "runtime/base/output/real_text.h"
#include "runtime/base/output/visible_text.h"

namespace dtq {
namespace {

class FiringMaker {
 public:
  explicit FiringMaker(Trace& trace)
      : trace_(trace), plan_(trace.filter().plan()), errno_(plan_.integer_column("errno")) {
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      arguments_[i] = plan_.argument_column(static_cast<int>(i));
    }
  }

  // It lasts until the next call.
  const RawFiring& make(const Batch& batch, std::size_t index) {
    const Row& row = batch.rows()[index];
    const Probe& probe = trace_.catalogue()[row.probe];
    firing_.time = row.time;
    firing_.probe = row.probe;
    firing_.name = &probe.name;
    firing_.thread = row.thread;
    firing_.execname = trace_.strings()[row.thread.execname];
    firing_.fields.clear();
    firing_.memory.clear();
    if (row.probe == thread_gone_probe) {
      return firing_;
    }
    add_arguments(probe.name, row, batch.values(index));
    add_fields(*probe.signature, batch, index);
    for (const Region& region : batch.regions(index)) {
      firing_.memory.emplace_back(region, batch.bytes(region));
    }
    return firing_;
  }

 private:
  // Every probe has these, so those that are 0 are left out from the end.
  void add_arguments(const ProbeName& probe, const Row& row, const Word* values) {
    const auto add = [&](Column column) {
      if ((row.missing & column.mask()) == 0) {
        firing_.fields.emplace_back(plan_.columns[column.index()].name, values[column.index()]);
      }
    };
    const auto is_set = [&](Column column) {
      return (row.missing & column.mask()) == 0 && values[column.index()] != 0;
    };
    std::size_t count = arguments_.size();
    const std::size_t least = probe.provider == "syscall" ? 1 : 0;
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
      firing_.fields.emplace_back(field.name, batch.text(value));
    } else if (field.type == FieldType::real) {
      firing_.fields.emplace_back(field.name, real_of(value));
    } else if (field.type == FieldType::uint64) {
      firing_.fields.emplace_back(field.name, static_cast<std::uint64_t>(value));
    } else {
      firing_.fields.emplace_back(field.name, value);
    }
  }

  const std::vector<Column>& columns_of(const Signature& signature) {
    auto& [fields, columns] = layouts_[&signature];
    if (fields != signature.fields) {
      fields = signature.fields;
      columns.clear();
      for (const Field& field : fields) {
        columns.push_back(plan_.column(field));
      }
    }
    return columns;
  }

  Trace& trace_;
  const CapturePlan& plan_;
  std::array<Column, 10> arguments_;
  Column errno_;
  std::unordered_map<const Signature*, std::pair<std::vector<Field>, std::vector<Column>>> layouts_;
  RawFiring firing_;
};

}  // namespace

const FiringValue* RawFiring::find(std::string_view field) const {
  const auto found = std::ranges::find(fields, field, [](const auto& pair) { return pair.first; });
  return found == fields.end() ? nullptr : &found->second;
}

std::string_view RawFiring::text(std::string_view field) const {
  const auto* value = std::get_if<std::string_view>(find(field));
  return value == nullptr ? std::string_view() : *value;
}

void read_firings(Trace& trace, const std::vector<ProbeName>& patterns,
                  const FiringVisitor& visitor) {
  trace.start(make_open_plan(trace.catalogue(), patterns));
  FiringMaker maker(trace);
  trace.read([&](const Batch& batch) {
    visitor.before_batch(batch);
    for (std::size_t row = 0; row < batch.size(); ++row) {
      visitor.firing(maker.make(batch, row));
    }
    visitor.after_batch();
  });
}

void append_value_text(std::string& out, std::string_view name, const FiringValue& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    append_quoted(out, *text);
  } else if (const auto* real = std::get_if<double>(&value)) {
    out += real_text(*real);
  } else if (const auto* bits = std::get_if<std::uint64_t>(&value)) {
    append(out, "{}", *bits);
  } else if (const Word number = std::get<Word>(value);
             is_implicit_field(name) && number != static_cast<std::int32_t>(number)) {
    append(out, "{:#x}", static_cast<std::uint64_t>(number));  // most likely an address
  } else {
    append(out, "{}", number);
  }
}

std::string_view without_terminator(std::string_view bytes) {
  const bool is_string = !bytes.empty() && bytes.find('\0') == bytes.size() - 1;
  return bytes.substr(0, bytes.size() - (is_string ? 1 : 0));
}

void add_field(Json& json, std::string_view name, const FiringValue& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    json.add({{name, Json::Bytes{*text}}});
  } else {
    std::visit([&](const auto& number) { json.add({{name, number}}); }, value);
  }
}

}  // namespace dtq
